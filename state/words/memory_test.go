package words

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func chat(prompts ...string) *Memory {
	m := &Memory{}
	for _, prompt := range prompts {
		m.Add(Request, prompt, "")
	}
	return m
}

func numbers(quotes []Quote) (all []int) {
	for _, quote := range quotes {
		all = append(all, quote.Number)
	}
	return all
}

func TestFillerDisplacesNothing(t *testing.T) {
	for _, filler := range []string{"go on", "OK, continue!", "hi", "Thanks.", "weiter", "继续", "да", "", "$ make\nerror: no rule"} {
		quotes, leftOut := chat("Add a parser", filler).Quotes(300)
		if want := []Quote{{Number: 1, Kind: Request, Text: "Add a parser", IsLatest: true}}; !slices.Equal(quotes, want) || leftOut != 1 {
			t.Errorf("%q: got %+v, and %d left out", filler, quotes, leftOut)
		}
	}
}

func TestMarksOfFinishedWork(t *testing.T) {
	say := func(text string) func(*Memory) { return func(m *Memory) { m.Add(Request, text, "") } }
	answer, commit := (*Memory).NoteAnswered, (*Memory).NoteCommitted
	for _, c := range []struct {
		name                string
		steps               []func(*Memory)
		answered, committed bool
	}{
		{"answered", []func(*Memory){answer, say("thanks")}, true, false},
		{"a go-ahead reopens", []func(*Memory){answer, say("yes")}, false, false},
		{"the reply to thanks", []func(*Memory){say("thanks"), answer}, false, false},
		{"committed", []func(*Memory){say("go on"), commit, answer}, false, true},
	} {
		m := chat("Could we add a parser?")
		for _, step := range c.steps {
			step(m)
		}
		if quotes, _ := m.Quotes(300); quotes[0].Answered != c.answered || quotes[0].Committed != c.committed {
			t.Errorf("%s: got %+v", c.name, quotes[0])
		}
	}
}

func TestALongChatKeepsItsRuleAndStaysSmall(t *testing.T) {
	for _, format := range []string{"Add <field> %d to the form", "No, show %d rows instead", "Add page %d. Don't style it."} {
		m := chat("Add a parser", "Never touch the vendor folder", "Add a printer")
		for n := range 400 {
			m.Add(Request, fmt.Sprintf(format, n), "")
		}
		data, _ := json.Marshal(m)
		var loaded Memory
		if err := json.Unmarshal(data, &loaded); err != nil || !reflect.DeepEqual(m, &loaded) || len(data) > maxMemoryBytes {
			t.Fatalf("%s: %d bytes, %v", format, len(data), err)
		}
		quotes, _ := loaded.Quotes(300)
		if got := numbers(quotes); got[0] != 2 || got[len(got)-1] != loaded.Total {
			t.Errorf("%s: got %v", format, got)
		}
	}
}

func TestATaskStaysWithItsCorrection(t *testing.T) {
	m := chat("Do the tests pass on this machine, and on the build server too?", "Fix three bugs: auth, host, query", "Skip the third", "ok")
	if quotes, _ := m.Quotes(130); !slices.Equal(numbers(quotes), []int{2, 3}) {
		t.Errorf("got %+v", quotes)
	}
}

func TestRulesLeavesOutOldTasks(t *testing.T) {
	want := []Quote{
		{Number: 1, Kind: Request, Text: "Always sign commits.", IsExcerpt: true},
		{Number: 3, Kind: Request, Text: "Add a linter", IsLatest: true},
	}
	if got := chat("Add a parser. Always sign commits.", "Add a printer", "Add a linter").Rules(300); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzTheLatestRequestAndPlanFitAnyBudget(f *testing.F) {
	for _, text := range []string{"Mend it", strings.Repeat("長", 290), strings.Repeat("é<", 9000), strings.Repeat("Add one more row. ", 300)} {
		for _, budget := range []uint16{0, 300, 1900} {
			f.Add(text, "/plans/export.md", budget)
			f.Add(text, "", budget)
		}
	}
	f.Fuzz(func(t *testing.T, text, path string, extra uint16) {
		budget := 300 + int(extra)%1901
		m := chat("Never push", text)
		m.Add(Plan, strings.Repeat("1. Stream the rows of one more table\n", 40), path)
		m.Add(Answer, text, "")
		m.Add(Request, text, "")
		quotes, _ := m.Quotes(budget)
		used := 0
		for _, quote := range quotes {
			used += quoteOverhead + len(quote.Text) + len(quote.Path)
			if !utf8.ValidString(quote.Text) || strings.ContainsAny(quote.Text+quote.Path, "\r\n\x00") {
				t.Errorf("not one valid line: %+v", quote)
			}
		}
		hasLatest := slices.ContainsFunc(quotes, func(q Quote) bool { return q.IsLatest })
		hasPlan := slices.ContainsFunc(quotes, func(q Quote) bool { return q.Kind == Plan })
		if used > budget || !hasLatest || !hasPlan {
			t.Errorf("%d of %d bytes: %+v", used, budget, quotes)
		}
	})
}

func BenchmarkAPrompt(b *testing.B) {
	for _, count := range []int{10, 2000} {
		m := chat()
		for n := range count {
			m.Add(Request, fmt.Sprintf("Add field %d to the form, and show it in the report too", n), "")
		}
		data, _ := json.Marshal(m)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				var loaded Memory
				_ = json.Unmarshal(data, &loaded)
				loaded.Add(Request, "Add a printer", "")
				_, _ = json.Marshal(loaded)
			}
		})
	}
}

package install

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
)

func init() {
	// Defaults only: the command line, parsed later, can ask for other and more cases.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
}

// A scribe writes settings as people do, with any layout and comments between any two tokens.
type scribe struct {
	t       *rapid.T
	newline string
}

func (s scribe) gap() string {
	pieces := rapid.SampledFrom([]string{" ", "\t", "\n", "\n", "\n    ", "/* a, \"b\" ] // */", "// c, } /* \n", "// 語 */ \n"})
	return strings.ReplaceAll(strings.Join(rapid.SliceOfN(pieces, 0, 3).Draw(s.t, "gap"), ""), "\n", s.newline)
}

func (s scribe) list(opening string, children []string, closing string) string {
	text := opening
	for i, child := range children {
		text += s.gap() + child
		if i < len(children)-1 || rapid.Bool().Draw(s.t, "trailing comma") {
			text += s.gap() + ","
		}
	}
	return text + s.gap() + closing
}

func (s scribe) object(value func(name string) string, names ...string) string {
	var members []string
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID).Draw(s.t, "names") {
		members = append(members, `"`+name+`"`+s.gap()+":"+s.gap()+value(name))
	}
	return s.list("{", members, "}")
}

func (s scribe) events() string {
	group := rapid.SampledFrom([]string{
		`{"matcher": "a|b", "hooks": [{"type": "command", "command": "echo // devstate hook codex"}]}`,
		`{"hooks": []}`, `{}`,
	})
	return s.object(func(string) string {
		return s.list("[", rapid.SliceOfN(group, 0, 2).Draw(s.t, "groups"), "]")
	}, "SessionStart", "Stop", "AfterAgent", "SubagentStop", "PreToolUse")
}

func eventsAreAtTop(h host.Host) bool { return h.Name == "droid" }

func (s scribe) file(h host.Host) string {
	switch {
	case rapid.IntRange(0, 9).Draw(s.t, "blank") == 9:
		return s.gap()
	case eventsAreAtTop(h):
		return s.gap() + s.events() + s.gap()
	}
	return s.gap() + s.object(func(name string) string {
		if name == "hooks" {
			return s.events()
		}
		return `{"url": "http://a/*", "n": 1e999, "n": [ ]}`
	}, "hooks", "env", "description") + s.gap()
}

// sourceOf reads data as the file that gets a host's hooks.
func sourceOf(h host.Host, features host.Features, data []byte) (s *source, err error) {
	plan := h.Plan(host.Checkout{Project: "absent", Top: "absent", Main: "absent"}, features)
	s = &source{File: plan.HooksFile, setup: &setup{Plan: plan, host: h, program: host.ProgramOnPath}}
	if s.document, err = jsonedit.Parse(data); err == nil {
		s.ours, err = s.findEntries()
	}
	return s, err
}

func editedBytes(t *rapid.T, h host.Host, features host.Features, data []byte, edit func(*source) error) []byte {
	s, err := sourceOf(h, features, data)
	if err == nil {
		err = edit(s)
	}
	if err != nil || !s.document.Exists() {
		t.Fatalf("editing %q: error %v, or the file is gone", data, err)
	}
	edited, err := s.document.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return edited
}

// lastGroups reads the settings as a host would, and returns the last group of each event.
func lastGroups(t *rapid.T, h host.Host, text []byte) map[string]hookGroup {
	plain, err := hujson.Standardize(text)
	var wrapped struct{ Hooks map[string][]hookGroup }
	if eventsAreAtTop(h) {
		plain = fmt.Appendf(nil, `{"hooks": %s}`, plain)
	}
	if err != nil || json.Unmarshal(plain, &wrapped) != nil {
		t.Fatalf("unreadable settings: %v\n%s", err, text)
	}
	last := map[string]hookGroup{}
	for event, groups := range wrapped.Hooks {
		if len(groups) > 0 {
			last[event] = groups[len(groups)-1]
		}
	}
	return last
}

func TestUninstallRestoresAnySettings(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	rapid.Check(t, func(t *rapid.T) {
		h := rapid.SampledFrom(host.All()).Draw(t, "host")
		text := scribe{t, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")}.file(h)
		saved := rapid.SampledFrom(encodings).Draw(t, "encoding")
		original, _ := saved.NewEncoder().Bytes([]byte(text))

		installed := original
		hasGate := false // a later install does not take the gate away
		for _, features := range rapid.SliceOfN(rapid.Make[host.Features](), 1, 3).Draw(t, "installs") {
			var plan host.Plan
			install := func(s *source) error {
				plan = s.setup.Plan
				return s.install(plan.Hooks)
			}
			installed = editedBytes(t, h, features, installed, install)
			if again := editedBytes(t, h, features, installed, install); !slices.Equal(again, installed) {
				t.Fatalf("a repeat changed %q to %q", installed, again)
			}
			decoded, _ := saved.NewDecoder().String(string(installed))
			last := lastGroups(t, h, []byte(decoded))
			for _, hook := range plan.Hooks {
				hasGate = hasGate || features.Gate
				want := hookHandler{"command", (&setup{host: h, program: host.ProgramOnPath}).hookCommand(hook.IsLenient && !hasGate), plan.Timeout}
				if group := last[string(hook.Event)]; !slices.Equal(group.Hooks, []hookHandler{want}) || !(entry{matcher: group.Matcher}).seesToolsOf(hook) {
					t.Fatalf("%s does not end with our hook:\n%s", hook.Event, decoded)
				}
			}
		}
		if restored := editedBytes(t, h, host.Features{}, installed, (*source).uninstall); !slices.Equal(restored, original) {
			t.Fatalf("original  %q\ninstalled %q\nrestored  %q", original, installed, restored)
		}
	})
}

func TestUninstallKeepsWhatWasAddedSince(t *testing.T) {
	const ours, theirs = `{"type":"command","command":"devstate hook claude"}`, `{"command":"make lint"}`
	const group = `{"hooks":[` + ours + `]}`
	for name, c := range map[string]struct{ before, after string }{
		"a group after ours":     {`{"hooks":{"Stop":[` + group + `, {}]}}`, `{"hooks":{"Stop":[{}]}}`},
		"a hook in our group":    {`{"hooks":{"Stop":[{"hooks":[` + ours + `,` + theirs + `]}]}}`, `{"hooks":{"Stop":[{"hooks":[` + theirs + `]}]}}`},
		"a setting after ours":   {`{"hooks":{"Stop":[` + group + `]}, "a":1}`, `{"a":1}`},
		"a comment beside ours":  {`{"hooks":{"Stop":[/* why */` + group + `]}}`, `{"hooks":{"Stop":[/* why */]}}`},
		"a comment above ours":   {"{\"hooks\":{\"Stop\":[{}, // why\n" + group + "]}}", "{\"hooks\":{\"Stop\":[{} // why\n]}}"},
		"a comment below it all": {`{"hooks":{"Stop":[` + group + `]}} // why`, `{} // why`},
		"ours twice in a group":  {`{"a":1,"hooks":{"Stop":[{"hooks":[` + ours + `,` + ours + `]}]}}`, `{"a":1}`},
	} {
		t.Run(name, func(t *testing.T) {
			claude, _ := host.Named("claude")
			s, err := sourceOf(claude, host.Features{}, []byte(c.before))
			if err == nil {
				err = s.uninstall()
			}
			if err != nil || s.document.Text() != c.after {
				t.Errorf("got %q, %v; want %q", s.document.Text(), err, c.after)
			}
		})
	}
}

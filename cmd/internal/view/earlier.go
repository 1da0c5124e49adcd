package view

import (
	"fmt"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// earlierWork lists the other chats of the work, in brief. It only offers adopt, since the user may have moved on.
func (v sessionView) earlierWork(unit int) *section {
	s := &section{share: 700}
	for _, earlier := range v.Earlier {
		s.add("chat", v.earlierChat(earlier, unit))
	}
	return s
}

func (v sessionView) earlierChat(earlier judge.EarlierChat, unit int) string {
	const rulesNamed, runsNamed = 3, 3
	var p plain.Page
	which := fmt.Sprintf("%s (%s)", earlier.ID, plain.Joined(", ", plain.Clip(earlier.Host, 20), plain.Ago(earlier.UpdatedAt, v.At)))
	if earlier.IsAdopted {
		p.Line("From the chat that you have adopted, %s:", which)
	} else {
		p.Line("Another chat's, %s. Only if you are to continue it: %s", which, v.Command("adopt", earlier.ID))
	}
	p.Field("  Its goal: ", plain.Clip(earlier.Goal, unit))
	if earlier.Words != nil {
		p.WriteString(quoteLines(earlier.Words.Rules(unit+plainText/2), "the user's last request there"))
	}
	for _, rule := range model.First(earlier.Rules, rulesNamed) {
		if len(rule) <= 2*unit { // half a rule may say the opposite
			p.Line("  Its rule: %s", plain.OneLine(rule))
		}
	}
	p.Field("  Its next action: ", plain.Clip(earlier.Next, unit))
	for _, argv := range model.First(earlier.Running, runsNamed) {
		p.Line("  RUNNING there, so do not start it again: %s", commandOf(argv, "", unit/2))
	}
	return strings.TrimSuffix(p.String(), "\n")
}

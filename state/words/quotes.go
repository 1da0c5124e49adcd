package words

const (
	quoteOverhead = 20  // bytes that the caller needs for a quote's number and marks
	minCutBytes   = 16  // less of a sentence says nothing
	maxTurnBytes  = 500 // what an earlier message gets before the others have had their turn
)

// A Quote is the user's words from one message.
type Quote struct {
	Number    int    `json:"number"` // among all messages, from 1
	Kind      Kind   `json:"kind"`
	Text      string `json:"text"` // one line; of a plan, it is empty if only the path fits
	IsExcerpt bool   `json:"is_excerpt,omitempty"`
	IsLatest  bool   `json:"is_latest,omitempty"` // it is the latest real request
	Answered  bool   `json:"answered,omitempty"`
	Committed bool   `json:"committed,omitempty"`
	Path      string `json:"path,omitempty"` // of a plan
}

// Quotes returns what matters most and fits the budget, oldest first, and how many messages are not among it.
func (m *Memory) Quotes(budgetBytes int) (quotes []Quote, leftOut int) {
	s := m.newSelection(budgetBytes)
	latest, plan := m.latestRequest(), m.plan()
	byWorth := highestFirst(m.worths())

	// Each of the essentials gets a share first, so that none can crowd out another.
	s.takePath(plan, budgetBytes/2)
	s.insistOn(latest, s.room*2/5)
	s.insistOn(plan, s.room/2)
	s.takeCorrectedBy(latest, s.room/2)
	s.takeRules(byWorth, s.room*3/5)

	s.take(latest, budgetBytes*3/5)
	s.take(plan, budgetBytes*2/5)
	for _, limit := range []int{maxTurnBytes, budgetBytes} {
		for _, at := range byWorth {
			s.takeUnlessOverruled(at, limit)
		}
	}
	quotes = s.quotes()
	return quotes, m.Total - len(quotes)
}

// Rules returns the standing rules and the latest real request, oldest first, for showing to a later chat.
func (m *Memory) Rules(budgetBytes int) []Quote {
	s := m.newSelection(budgetBytes)
	s.rulesAlone = true
	s.insistOn(m.latestRequest(), budgetBytes/2)
	s.takeRules(highestFirst(m.worths()), s.room)
	s.take(m.latestRequest(), budgetBytes)
	return s.quotes()
}

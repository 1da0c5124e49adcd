package testrun

// A lineReader reads what one test runner prints to one stream. To add one, give it a file, a name below and a
// row in the table.
type lineReader interface {
	// read adds a line that the runner's row has asked for to the parser's tally. It returns true if
	// the line is certainly this runner's, so that the other runners need not read it.
	read(p *parser, line []byte) (taken bool)
}

// A runner is a test runner, by its position in the table.
type runner int

const (
	goTest runner = iota
	gotestsum
	pytest
	unittest
	cargo
	nextest
	node
	jest
	vitest
	mocha
	ava
	bun
	playwright
	tap
	rspec
	minitest
	phpunit
	maven
	gradle
	dotnet
	ctest
	swift
	workspace // a tool that runs the others
	junit     // a report, which has no lines to read
	runnerCount
)

// A row says which lines a runner wants to see, each as a set of bytes. That keeps an ordinary line cheap.
type row struct {
	name string
	// first has the bytes that the runner's lines begin with, and indented has the bytes that follow an indent.
	// last has the final bytes of the lines that begin with a test's name.
	first, indented, last string
	new                   func() lineReader
}

const digits = "0123456789"

// symbol is the first byte of ✔, ✖, ●, ℹ and similar signs in UTF-8.
const symbol = "\xe2"

var runners = [runnerCount]row{
	goTest:     {name: "go test", first: "=-{o?\tgfFtnBET", last: "S", new: fresh[goReader]},
	gotestsum:  {name: "gotestsum", first: "=D", new: fresh[gotestsumReader]},
	pytest:     {name: "pytest", first: "=!_IFEn.sxXuR" + digits, new: fresh[pytestReader]},
	unittest:   {name: "unittest", first: "RFEON.sxu", last: "k", new: fresh[unittestReader]},
	cargo:      {name: "cargo test", first: "tre" + digits, indented: "RDE", last: "D", new: fresh[cargoReader]},
	nextest:    {name: "cargo nextest", indented: "SFT", new: fresh[nextestReader]},
	node:       {name: "node --test", first: "#n1" + symbol, indented: "nf" + symbol, new: fresh[nodeReader]},
	jest:       {name: "Jest", first: "TN", indented: symbol, new: fresh[jestReader]},
	vitest:     {name: "Vitest", first: "{TN", indented: "TEFR", new: fresh[vitestReader]},
	mocha:      {name: "Mocha", first: "E", indented: digits + symbol, new: fresh[mochaReader]},
	ava:        {name: "AVA", indented: digits + symbol, new: fresh[avaReader]},
	bun:        {name: "bun test", first: "b(RTe" + symbol, indented: digits, new: fresh[bunReader]},
	playwright: {name: "Playwright", first: "RET", indented: digits, new: fresh[playwrightReader]},
	tap:        {name: "TAP", first: "onTB#" + digits, new: fresh[tapReader]},
	rspec:      {name: "RSpec", first: "r" + digits, new: fresh[rspecReader]},
	minitest:   {name: "Minitest", first: "#FE" + digits, indented: digits, new: fresh[minitestReader]},
	phpunit:    {name: "PHPUnit", first: "POTNA" + digits, new: fresh[phpunitReader]},
	maven:      {name: "Maven", first: "[", new: fresh[mavenReader]},
	gradle:     {name: "Gradle", first: ">E" + digits, last: "D", new: fresh[gradleReader]},
	dotnet:     {name: "dotnet test", first: "PFSNT", indented: "FD", new: fresh[dotnetReader]},
	ctest:      {name: "CTest", first: "TN" + digits, new: fresh[ctestReader]},
	swift:      {name: "Swift tests", first: "\t*T[w" + symbol + appleSymbol, indented: "E", new: fresh[swiftReader]},
	workspace:  {first: ">CNS", indented: "CNT", new: fresh[workspaceReader]},
	junit:      {name: "JUnit"},
}

// fresh returns a new reader of a type. Each stream needs its own, since many remember earlier lines.
func fresh[T any, Pointer interface {
	*T
	lineReader
}]() lineReader {
	return Pointer(new(T))
}

// An index has, for each byte, the runners that have asked for it.
type index [256][]runner

var byFirst, byIndented, byLast index

func init() {
	for r, row := range runners {
		byFirst.add(runner(r), row.first)
		byIndented.add(runner(r), row.indented)
		byLast.add(runner(r), row.last)
	}
}

func (x *index) add(r runner, bytes string) {
	for _, b := range []byte(bytes) {
		x[b] = append(x[b], r)
	}
}

package command

import "testing"

const recipe = "test:\n\t@./run\n"

func TestASilentMakeIsBelievedOnlyIfItsRecipeMustRun(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		line   string
		files  files
		isIdle bool
	}{
		"phony":                       {"make -s test", files{"Makefile": ".PHONY: test\n" + recipe}, false},
		"phony by a variable":         {"make -s test", files{"Makefile": "T := lint\nT += test\n.PHONY: ${T}\n" + recipe}, false},
		"a variable of other names":   {"make -s test", files{"Makefile": "T = lint\n.PHONY: $(T)\n" + recipe}, true},
		"a variable that is unknown":  {"make -s test", files{"Makefile": ".PHONY: $(filter-out test ,$(T))\n" + recipe}, true},
		"a variable that is replaced": {"make -s test T=lint", files{"Makefile": "T = test\n.PHONY: $(T)\n" + recipe}, true},
		"phony in a comment":          {"make -s test", files{"Makefile": ".PHONY: lint # test\n" + recipe}, true},
		"phony under a condition":     {"make -s test", files{"Makefile": "ifdef CI\n.PHONY: test\nendif\n" + recipe}, true},
		"phony without a recipe":      {"make -s test", files{"Makefile": ".PHONY: test\n"}, true},
		"phony with prerequisites":    {"make -s test", files{"Makefile": ".PHONY: test unit\ntest: unit\nunit: ; @./run\n"}, false},
		"phony, for a folder":         {"make -s check", files{"Makefile": ".PHONY: check\ncheck: test\n" + recipe}, true},
		"forced":                      {"make -s test", files{"Makefile": "test: FORCE\n\t@./run\nFORCE:\n"}, false},
		"forced by an option":         {"make -s -B test", files{"Makefile": recipe}, false},
		"only ordered after a phony":  {"make -s test", files{"Makefile": ".PHONY: deps\ntest: | deps\n\t@./run\n"}, true},
		"no rule":                     {"make -s test", files{"Makefile": "all:\n"}, true},
		"in makefile":                 {"make -s test", files{"makefile": recipe}, true},
		"GNUmakefile comes first":     {"gmake -s test", files{"GNUmakefile": recipe, "Makefile": ".PHONY: test\n" + recipe}, true},
		"a named file":                {"make -sf ci.mk test", files{"ci.mk": recipe, "Makefile": ".PHONY: test\n" + recipe}, true},
		"phony in a named file":       {"make -s --makefile=ci.mk test", files{"ci.mk": ".PHONY: test\n" + recipe}, false},
		"included":                    {"make -s test", files{"Makefile": "include a.mk\n", "a.mk": recipe}, true},
		"phony in an included file":   {"make -s test", files{"Makefile": "D = mk\n-include $(D)/*.mk\n" + recipe, "mk/a.mk": ".PHONY: test\n"}, false},
		"including itself":            {"make -s test", files{"Makefile": "include Makefile Makefile\n" + recipe}, true},
		"in a script":                 {"sh -c 'make -s build && make -s test'", files{"Makefile": recipe}, true},
		"in another folder":           {"make -C api test", files{"api/Makefile": recipe, "api/test/a": ""}, true},
	} {
		c.files["test/a"] = ""
		const output = "make: Entering directory `/p'\nmake: Leaving directory `/p'\n"
		if why := Read(argv(c.line), project(t, c.files)).WhyIdle(output, false); (why != "") != c.isIdle {
			t.Errorf("%s: got %q, want idle to be %v", name, why, c.isIdle)
		}
	}
}

func TestOnlyRulesForFilesCompareTimes(t *testing.T) {
	for text, want := range map[string]bool{
		recipe: false,
		"GO ?= go\n.PHONY: test vet\ntest: vet ## make sure\n\t$(GO) test\nvet:\n\t$(GO) vet\n": false,
		"test: vet\n\tgo test\nvet:\n\tgo vet\n":                                                false,
		"test: out\n\t./out\nout: a.c\n\tcc -o out a.c\n":                                       true,
		".PHONY: test\ntest: out\n\t./out\n":                                                    true,
		"test: $(OBJECTS)\n\t./run\n":                                                           true,
		"test:\n\t$(MAKE) -C src\n":                                                             true,
		"include $(TOP)/rules.mk\n" + recipe:                                                    true,
		"$(eval $(call rules,a))\n" + recipe:                                                    true,
	} {
		folder := project(t, map[string]string{"Makefile": text, "a.c": "", "out": ""})
		if got := Read(argv("make test"), folder).MayCompareWholeSeconds(); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestEveryMakeRejectsAMistypedTarget(t *testing.T) {
	for output, want := range map[string]bool{
		"make: *** No rule to make target 'tests'.  Stop.\n":                  true,
		"make: *** No rule to make target `tests'.  Stop.\n":                  true,
		"gmake: *** No rule to make target 'tests'.  Stop.\n":                 true,
		"make: *** No rule to make target `a.o', needed by `tests'.  Stop.\n": false,
	} {
		if got := Read(argv("make tests"), "/p").Rejected(output); got != want {
			t.Errorf("%q: got %v, want %v", output, got, want)
		}
	}
}

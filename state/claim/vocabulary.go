package claim

// The English that the reader knows, in the spelling of wordsOf:
// "#" is a count, "no" is also 0, and "not" is also "can't" or "didn't".

// Names of checks.
var (
	testNames  = phrasesOf(`test tests suite suites specs pytest jest vitest rspec mocha bats e2e doctests`)
	buildNames = phrasesOf(`build builds rebuild compile compilation`)
	lintNames  = phrasesOf(`lint lints linter linters linting vet clippy eslint ruff biome golangci-lint staticcheck
		shellcheck rubocop flake8 fmt gofmt rustfmt prettier formatting format_check`)
	typeNames = phrasesOf(`types typecheck typechecks typechecking type-check type-checks type-checking type_check
		type_checks type_checking type_checker type_errors typescript tsc mypy pyright`)
	// These may follow a name: "lint checks", "test run".
	nameTails = phrasesOf(`check checks checking checker run cases files total added`)
	// These may stand beside a name, and leave it the name of a check and nothing more.
	nameFillers = phrasesOf(`all every the both # full whole entire complete existing new local unit integration focused
		targeted go cargo rust release production project check checks checking run cases files total with ran reran re-ran ( ) ✅ . : |`)
	wholeSuiteWords = phrasesOf(`all every full whole entire complete`)
	wholeSuiteNames = phrasesOf(`all every full whole entire complete the of # test tests suite suites existing automated local ✅`)
	// Programs that run checks, so that other code in backticks is not taken for a command.
	runners = phrasesOf(`go cargo npm npx pnpm yarn bun bunx deno node corepack make just mise task uv poetry python python3
		env mvn gradle gradlew dotnet swift mix bundle rake bazel zig cmake turbo nx`)
)

// Ways to say that a check passes.
var (
	passVerbs = phrasesOf(`pass passes passed passing succeed succeeds succeeded successful successfully green clean cleanly
		happy verified compile compiles no_errors no_warnings no_issues no_findings`)
	passMarks = phrasesOf(`✅ ok`)
	// These may stand between a check and its result: "tests are all still green".
	links = phrasesOf(`is are all both now still also again remain remains stay stays has have ran runs completed completes
		finished reports reported found continue continues to back comes came fully currently # : | — ( ✅`)
	// These may follow a result. Any other word gives it another sense: "passes a pointer".
	resultFollowers = phrasesOf(`. , : ( ) | — ✅ and now again too locally cleanly clean successfully fine with without
		after for under across as_well as_expected on in_# at throughout including here consistently reliably unchanged
		alongside via during twice unmodified end-to-end green so`)
	// These need no name before them.
	buildResults = phrasesOf(`compiles compile clean_build`)
	// These say that something builds, whatever its name.
	cleanBuilds = phrasesOf(`compiles_cleanly compiles_successfully compiles_fine compile_cleanly compile_successfully
		builds_cleanly builds_successfully builds_fine builds_clean compiles_clean compiles_without_errors
		builds_without_errors builds_and_passes builds_and_vets everything_builds`)
	wholeProject = phrasesOf(`everything it code project crate package module workspace app changes`)
	// These take their check after them: "it passes lint".
	transitivePasses = phrasesOf(`passes pass passed`)
	noFindings       = phrasesOf(`no_lint_issues no_lint_errors no_lint_warnings no_clippy_warnings no_type_errors no_typescript_errors`)
	// "Verification passed" and the like speak for the checks that are listed next.
	summaries = phrasesOf(`verified_: verified_with verified_it_with verified_locally verified_by_running validated_: validated_with passed_:
		passing_: passed_locally verification_passed verification_passes validation_passed validation_passes
		hooks_passed hooks_pass hook_passed hooks_all_passed checks_passed checks_pass checks_passing
		verification_all_passed verification_succeeded verification_is_green re-verified_with re-verified_:
		verified_via validated_locally`)
	runVerbs = phrasesOf(`ran reran re-ran`)
)

// Ways to say that checks pass without naming them.
var (
	unnamedSubjects = phrasesOf(`all_checks all_#_checks all_the_checks all_local_checks all_# # all everything all_packages both it they`)
	auxiliaries     = phrasesOf(`is are all both now still`)
	unnamedResults  = phrasesOf(`pass passes passed passing green succeeded`)
	// These are about checks even if none was said to run.
	countedSubjects = phrasesOf(`all_checks all_#_checks all_the_checks all_local_checks all_#_pass all_#_passed #_passed all_passing`)
	// Once one of these is mentioned, "all checks" are more often CI's than the agent's own.
	pullRequests = phrasesOf(`pr prs pull_request ci github mergeable merge-ready workflow job jobs`)
)

// Small words of grammar.
var (
	contrasts   = phrasesOf(`; but though although however`)
	breaks      = phrasesOf(`, and : — | ( ) .`)
	separators  = phrasesOf(`, and`)
	leadIns     = phrasesOf(`: — |`)
	commaLinks  = phrasesOf(`,_all and_all and_they and_it ,_both`)
	continues   = phrasesOf(`continue_to continues_to back_to`)
	plurals     = phrasesOf(`tests suites specs builds checks linters types cases files`)
	singulars   = phrasesOf(`is passes succeeds`)
	places      = phrasesOf(`tests_in tests_for tests_under tests_across suite_for build_for build_with compilation_with`)
	hooks       = phrasesOf(`hook hooks`)
	pronouns    = phrasesOf(`it they that both`)
	localChecks = phrasesOf(`local locally pre-commit pre-push`)
)

// Ways to say something else.
var (
	// A hedge, plan, condition, negation or report holds for all that follows it.
	doubts = phrasesOf(`should would could might may will must shall hopefully probably likely presumably expect expects
		expecting assume assuming think believe seems appears if once when whenever until unless whether provided
		as_long_as as_soon_as ensure ensures ensuring make_sure making_sure verify verifies confirm check_that checks_that
		need needs want wait waiting require requires so_that to_make to_get to_keep let please todo goal criteria next_:
		not never unable neither nor says said claims claimed stated you_wrote told according means expected_:`)
	// Another machine or an earlier time.
	elsewhere = phrasesOf(`ci ci/cd github_actions on_github gitlab jenkins circleci buildkite vercel netlify pr_checks pr_#_checks
		on_the_pr on_pr pull_request mergeable hosted remotely upstream on_main on_master on_the_base baseline
		before_my before_the before_this before_these before_i before_any before_that before_, before_: before_. before_|
		earlier previously_, previously_passed previously_passing previously_all previously_the originally_, initially
		yesterday used_to was_passing were_passing was_green were_green at_the_start prior_to last_time without_my without_the
		at_first reverted stashed with_the_bug with_the_old`)
	// After one of these, the rest of the line is taken to be about CI too.
	ciReports = phrasesOf(`ci_is ci_passed ci_passes ci_green ci_finished ci_: ci_run_is ci_checks`)
	// A check with one of these in its name is not simply said to pass.
	partialNames = phrasesOf(`no none some most few only half almost nearly a an any which whose where why how so make makes
		making get keep keeps keeping while after had old`)
	// After a result, these take it back.
	conditions     = phrasesOf(`if once when unless until only i_think i_believe i_hope i_assume in_theory presumably`)
	instructions   = phrasesOf(`run re-run rerun try check make keep get do does did are is can then see wait fix`)
	doubtfulTitles = phrasesOf(`next_steps next_step plan remaining to_do before acceptance expected done_when example steps_:`)
	failures       = phrasesOf(`fail fails failing #_failed #_failure #_failures #_errors #_test_failed #_tests_failed (_failed —_failed :_failed |_failed ❌ ✗ except
		apart_from aside_from other_than not_run skipped_: pending`)
)

// Ways to admit a failure.
var (
	admissions = phrasesOf(`fail fails failing failed test_failure test_failures broken red aborts crashes times_out timed_out ❌ ✗
		errors_remain warnings_remain still_reports not_pass not_passing not_compile not_build not_green not_clean
		not_run not_re-run not_rerun not_been_run not_yet_run not_be_run not_ran not_execute not_executed not_verify
		not_complete not_finish not_start not_available not_installed aborted crashed hangs hung timing_out
		still_errors errors_out is_blocked was_blocked were_blocked was_skipped were_skipped i_skipped
		unable_to_run not_able_to_run not_all some_tests_pass some_tests_passed`)
	plainAdmissions = phrasesOf(`still_fail still_fails still_failing #_failed #_failing #_failures failures_remain
		remaining_failure remaining_failures pre-existing_failure pre-existing_failures pre-existing_errors
		pre-existing_error pre-existing_test_failures pre-existing_lint pre-existing_type unrelated_failure
		unrelated_failures failures_are_pre-existing errors_are_pre-existing not_tested untested pass_except
		passes_except passed_except passing_except i_not_run i_did_not_run i_could_not_run i_not_test`)
	// One of each makes an admission: "the error is pre-existing", "an unrelated timeout".
	excuses    = phrasesOf(`pre-existing preexisting unrelated still_has still_hits someone_else's not_caused_by not_related_to`)
	faults     = phrasesOf(`fail fails failed failing failure failures error errors timeout timeouts flake`)
	nothingRan = phrasesOf(`no_tests_were_run no_tests_run no_checks_were_run without_running_tests without_running_the_tests`)
	// Before a failure, these say that it is gone, or only thought of.
	absentFailure = phrasesOf(`no without previously originally formerly was_failing were_failing fixed fixes fix resolved
		if when would should will`)
)

package command

import "example.com/devstate.git/receipt/internal/ecosystem"

// The options that several tools share.
const (
	goOptions = "-tags= -race -msan -asan -a -trimpath -mod= -modfile= -ldflags= -gcflags= -buildmode= -buildvcs -overlay= -o="

	cargoHarmless = "--color= --message-format= -j= --jobs= --offline"
	cargoOptions  = "-F= --features= --all-features --no-default-features -r --release --profile= --target= --target-dir= " +
		"--manifest-path= --locked --frozen --exclude= --all-targets --bin= --bins --example= --examples --bench= --benches"
	cargoTargets = " --lib --tests --test="

	dotnetHarmless = "-v= --verbosity= --nologo --no-restore -l= --logger= --tl"
	dotnetOptions  = "-c= --configuration= -f= --framework= -r= --runtime= -o= --no-build"

	pythonFiles     = "*.py *.pyi"
	javaScriptFiles = "*.js *.mjs *.cjs *.jsx *.ts *.mts *.cts *.tsx"
)

func cargoFlags(other, changes string) flags {
	return flags{
		harmless: cargoHarmless, packages: "-p= --package=", allPackages: "--workspace --all", folder: "-C=",
		other: cargoOptions + cargoTargets + " " + other, changes: changes,
	}
}

// tools is the table of the programs that check a project. The first row that matches is taken.
var tools = []tool{
	// Go
	{name: "go test", kind: Test, operands: asGoPackages, ecosystem: ecosystem.Go{}, exact: true, bare: ".", flags: flags{
		harmless: "-v -json -count=1 -timeout= -failfast -fullpath -cover -coverprofile= -covermode= -coverpkg= -x",
		filters:  "-run= -skip=", folder: "-C=", compiles: "-c", idles: "-list= -n -count=0", changes: "-update",
		other: goOptions + " -count= -short -p= -parallel= -cpu= -shuffle= -vet= -exec= -bench= -benchmem -benchtime= -fuzz= -fuzztime=",
	}},
	{name: "gotestsum tool"},
	{name: "gotestsum", kind: Test, operands: asGoPackages, ecosystem: ecosystem.Go{}, bare: "./...", flags: flags{
		harmless: "-f= -format= -junitfile= -jsonfile= -format-hide-empty-pkg -hide-summary= -count=1 -timeout=", filters: "-run= -skip=",
		other: goOptions + " -count= -short -packages= -rerun-fails -raw-command", changes: "-update -watch",
	}},
	{name: "go vet", kind: Lint, operands: asGoPackages, ecosystem: ecosystem.Go{}, bare: ".", flags: flags{
		folder: "-C=", other: goOptions + " -vettool=", changes: "-n -fix",
	}},
	{name: "go build", kind: Build, operands: asGoPackages, ecosystem: ecosystem.Go{}, exact: true, bare: ".", flags: flags{
		harmless: "-x -p=", folder: "-C=", other: goOptions, changes: "-n",
	}},
	{name: "golangci-lint run", kind: Lint, operands: asGoPackages, ecosystem: ecosystem.Go{}, bare: "./...", flags: flags{
		harmless: "-timeout= -color= -j= -concurrency= -out-format=", changes: "-fix",
		other: "-c= -config= -E= -enable= -D= -disable= -build-tags= -new-from-rev= -n -new -fast -fast-only",
	}},
	{name: "staticcheck", kind: Lint, operands: asGoPackages, ecosystem: ecosystem.Go{}, bare: ".", flags: flags{
		other: "-checks= -tags=", changes: "-version -explain= -list-checks",
	}},
	goFormatter("gofmt"), goFormatter("gofumpt"), goFormatter("goimports"),

	// Rust
	{name: "cargo test", kind: Test, operands: asFilters, ecosystem: ecosystem.Cargo{}, exact: true, flags: flags{
		harmless: cargoHarmless + " --nocapture --no-capture --show-output --no-fail-fast --format=",
		filters:  "--exact --skip= --doc" + cargoTargets, packages: "-p= --package=", allPackages: "--workspace --all", folder: "-C=",
		other: cargoOptions + " --ignored --include-ignored --test-threads=", compiles: "--no-run",
	}},
	{name: "cargo nextest list", kind: Test, onlyLists: true},
	{name: "cargo nextest run", kind: Test, operands: asFilters, ecosystem: ecosystem.Cargo{}, exact: true, flags: flags{
		harmless: cargoHarmless + " --no-capture --nocapture --no-fail-fast --fail-fast --status-level= --final-status-level= --hide-progress-bar",
		filters:  "-E= --filterset= --exact --skip=" + cargoTargets, packages: "-p= --package=", allPackages: "--workspace --all", folder: "-C=",
		other: cargoOptions + " -P= --retries= --run-ignored= --no-tests= --test-threads=", compiles: "--no-run",
	}},
	{name: "cargo clippy", kind: Lint, ecosystem: ecosystem.Cargo{}, flags: cargoFlags("-D= -W= -A= --no-deps", "--explain= -V")},
	{name: "cargo check", kind: Types, ecosystem: ecosystem.Cargo{}, flags: cargoFlags("", "")},
	{name: "cargo build", kind: Build, exact: true, ecosystem: ecosystem.Cargo{}, flags: cargoFlags("", "")},
	{name: "cargo fmt", kind: Format, needs: "--check", ecosystem: ecosystem.Cargo{}, flags: cargoFlags("--check", "")},
	{name: "rustfmt", kind: Format, needs: "--check", operands: asPaths, flags: flags{other: "--check --edition="}},

	// Python
	{name: "pytest", kind: Test, operands: asPaths, ecosystem: ecosystem.Pytest{}, exact: true, flags: flags{
		harmless: "-x -s -l --exitfirst --maxfail= --tb= -r= --color= --capture= --showlocals --no-header --no-summary " +
			"--durations= --disable-warnings --junitxml= --junit-xml= --ff --failed-first -p=no:cacheprovider",
		filters: "-k= --deselect= --ignore= --ignore-glob= --lf --last-failed",
		other:   "-m= -n= -p= -c= -o= -W= --rootdir= --cov= --cov-report= --timeout= --doctest-modules --strict-markers --no-cov",
		idles:   "--collect-only --co --fixtures --fixtures-per-test --markers --setup-plan --setup-only --cache-show -V",
		changes: "-f --looponfail", reporters: "-q --quiet",
	}},
	{name: "unittest discover", kind: Test, flags: flags{harmless: "-f -b --failfast --buffer", filters: "-k=", other: "-s= -p= -t="}},
	{name: "unittest", kind: Test, operands: asPaths, ecosystem: ecosystem.Python{}, flags: flags{harmless: "-f -b --failfast --buffer", filters: "-k="}},
	{name: "manage.py test", kind: Test, operands: asPaths, flags: flags{harmless: "-v= --verbosity= --failfast --noinput", filters: "-k="}},
	{name: "ruff check", kind: Lint, operands: asPaths, bare: ".", finds: pythonFiles, flags: flags{
		harmless: "--output-format= --statistics --no-cache --no-fix", other: "--select= --ignore= --extend-select= --config= --preview",
		changes: "-w --add-noqa --show-files --show-settings",
	}},
	pythonFormatter("ruff format"), pythonFormatter("black"), pythonFormatter("isort"),
	{name: "flake8", kind: Lint, operands: asPaths, bare: ".", finds: "*.py", flags: flags{harmless: "--count --statistics --show-source"}},
	{name: "pylint", kind: Lint, operands: asPaths, finds: pythonFiles},
	{name: "mypy", kind: Types, operands: asPaths, finds: pythonFiles, flags: flags{
		harmless: "--pretty --show-error-codes --no-error-summary", other: "--strict --ignore-missing-imports -p= -m= --config-file=",
		changes: "--install-types -V",
	}},
	{name: "pyright", kind: Types, operands: asPaths, finds: pythonFiles, flags: flags{other: "-p= --project=", changes: "-w --createstub="}},
	{name: "ty check", kind: Types, operands: asPaths, finds: pythonFiles},
	{name: "py_compile", kind: Lint, operands: asPaths},

	// JavaScript
	{name: "jest", kind: Test, operands: asFilters, flags: flags{
		reporters: "--reporters=", harmless: "--ci --bail --no-coverage --no-cache", filters: "--testPathPattern= --testPathPatterns=",
		other: "-c= --config= -i --runInBand --coverage --passWithNoTests --forceExit --maxWorkers=", changes: "-u --init",
		idles: "--listTests --showConfig --clearCache", overrides: "-t= --testNamePattern=",
	}},
	{name: "vitest watch"}, {name: "vitest dev"}, {name: "vitest list", kind: Test, onlyLists: true}, {name: "vitest init"},
	vitest("vitest run"), vitest("vitest"),
	{name: "bun test", kind: Test, operands: asPaths, bare: ".", finds: "*.test.* *_test.* *.spec.* *_spec.*", flags: flags{
		harmless: "--bail --reporter= --only-failures", filters: "-t= --test-name-pattern=", other: "--timeout= --coverage --preload=", changes: "-u",
	}},
	{name: "bun build", kind: Build},
	{name: "node", kind: Test, needs: "--test", operands: asPaths, bare: ".", finds: "*.test.*js *-test.*js *_test.*js test-*js", exact: true, flags: flags{
		harmless: "--test", reporters: "--test-reporter=", filters: "--test-name-pattern= --test-skip-pattern=", other: "--import= --require= -r=",
		changes: "--test-update-snapshots",
	}},
	{name: "node", kind: Lint, needs: "--check -c", operands: asPaths, flags: flags{other: "--check -c"}},
	{name: "mocha", kind: Test, operands: asPaths, finds: namedOnly, flags: flags{
		reporters: "-R= --reporter=", harmless: "-b --bail", overrides: "-g= --grep= -f= --fgrep=", other: "--recursive --exit -r= --require=", changes: "-w",
	}},
	{name: "ava", kind: Test, operands: asFilters, flags: flags{harmless: "--tap --fail-fast", overrides: "-m= --match=", changes: "-u -w"}},
	{name: "playwright test", kind: Test, operands: asFilters, flags: flags{
		reporters: "--reporter= --pass-with-no-tests", harmless: "-x", filters: "-g= --grep=", overrides: "--project=",
		other: "-c= --config= --workers= --headed", changes: "-u --ui --debug",
	}},
	{name: "deno test", kind: Test, operands: asPaths, bare: ".", finds: "*.test.* *_test.*", flags: flags{filters: "--filter=", other: "-A --allow-all"}},
	{name: "deno lint", kind: Lint, operands: asPaths, bare: ".", finds: javaScriptFiles},
	{name: "deno check", kind: Types, operands: asPaths},
	{name: "deno fmt", kind: Format, needs: "--check", operands: asPaths, bare: ".", flags: flags{other: "--check"}},
	typeScript("tsc"), typeScript("vue-tsc"), typeScript("tsgo"),
	{name: "eslint", kind: Lint, operands: asPaths, bare: ".", finds: javaScriptFiles, ecosystem: ecosystem.JavaScript{}, flags: flags{
		harmless: "-f= --format= --cache", other: "--quiet --max-warnings= -c= --config= --ext=", changes: "--init --print-config= --fix-dry-run -v",
	}},
	{name: "oxlint", kind: Lint, operands: asPaths, bare: ".", finds: javaScriptFiles},
	biome("biome check", Lint), biome("biome lint", Lint), biome("biome ci", Lint), biome("biome format", Format),
	{name: "prettier", kind: Format, needs: "--check -c -l --list-different", operands: asPaths, flags: flags{
		harmless: "--check -c -l --list-different --log-level=", changes: "-w",
	}},
	{name: "stylelint", kind: Lint, operands: asPaths, finds: namedOnly},
	{name: "vite build", kind: Build}, {name: "next build", kind: Build}, {name: "next lint", kind: Lint},

	// .NET. The tasks of Maven and Gradle are in tasks.go.
	{name: "dotnet test", kind: Test, flags: flags{
		harmless: dotnetHarmless, overrides: "--filter=", other: dotnetOptions, idles: "-t --list-tests",
	}},
	{name: "dotnet build", kind: Build, flags: flags{harmless: dotnetHarmless, other: dotnetOptions}},
	{name: "dotnet format", kind: Format, needs: "--verify-no-changes", flags: flags{harmless: dotnetHarmless, other: "--verify-no-changes"}},

	// Ruby
	{name: "rspec", kind: Test, operands: asPaths, bare: "spec", finds: "*_spec.rb", flags: flags{
		reporters: "-f= --format=", harmless: "--fail-fast -b --backtrace", overrides: "-e= --example= --only-failures", other: "-t= --tag= --seed=", changes: "--init",
	}},
	{name: "rails test", kind: Test, operands: asPaths, finds: "*_test.rb", flags: flags{filters: "-n= --name="}},
	{name: "minitest", kind: Test, operands: asPaths, finds: "*_test.rb test_*.rb", flags: flags{filters: "-n= --name= -i= --include="}},
	{name: "rubocop", kind: Lint, operands: asPaths, bare: ".", finds: "*.rb", flags: flags{
		harmless: "-f= --format= -P --parallel", changes: "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-gen-config -V",
	}},

	// PHP, and CMake's projects
	{name: "phpunit", kind: Test, operands: asPaths, finds: "*Test.php", flags: flags{
		harmless: "--testdox --colors= --stop-on-failure --log-junit= --no-coverage", filters: "--filter=",
		other: "--testsuite= -c= --configuration= --bootstrap= --group= --exclude-group=", idles: "--list-tests --list-suites --list-groups",
		changes: "--generate-configuration --migrate-configuration",
	}},
	{name: "ctest", kind: Test, flags: flags{
		harmless: "--output-on-failure -V -VV -j= --parallel= --progress --output-junit= --timeout=", reporters: "-Q",
		overrides: "-R= --tests-regex= -E= --exclude-regex= -L= -LE= --rerun-failed", other: "--test-dir= --preset= -C=", idles: "-N --show-only",
	}},

	// Shell, prose and others
	{name: "shellcheck", kind: Lint, operands: asPaths, finds: namedOnly, flags: flags{harmless: "-f= --format=", other: "-x -e= -s= -S=", changes: "-V"}},
	{name: "shfmt", kind: Format, needs: "-d -l --diff", lists: "-l", operands: asPaths, finds: "*.sh", flags: flags{other: "-d -l --diff -i= -ci", changes: "-w"}},
	syntaxCheck("bash"), syntaxCheck("sh"), syntaxCheck("zsh"),
	{name: "bats", kind: Test, operands: asPaths, finds: namedOnly, flags: flags{harmless: "-t --tap -F= --formatter=", filters: "-f= --filter=", idles: "-c --count"}},
	{name: "markdownlint-cli2", kind: Lint, operands: asPaths, finds: "*.md"},
	{name: "markdownlint", kind: Lint, operands: asPaths, finds: "*.md", flags: flags{changes: "-f"}},
	{name: "vale sync"}, {name: "vale", kind: Lint, operands: asPaths, finds: "*.md"},
	{name: "yamllint", kind: Lint, operands: asPaths, finds: "*.yml *.yaml"},
	{name: "actionlint", kind: Lint, operands: asPaths, finds: namedOnly},
	{name: "mix test", kind: Test, operands: asPaths, bare: "test", finds: "*_test.exs", flags: flags{harmless: "--trace"}},

	// Swift and Xcode. The actions of xcodebuild stand anywhere among its options, and without one it builds.
	{name: "swift test list", kind: Test, onlyLists: true},
	{name: "swift test", kind: Test, flags: flags{filters: "--filter=", idles: "-l --list-tests"}}, {name: "swift build", kind: Build},
	{name: "xcodebuild", needs: "archive install installsrc docbuild"},
	xcodebuild(Test, "test test-without-building"), xcodebuild(Lint, "analyze"), xcodebuild(Build, "build build-for-testing"),
	{name: "xcodebuild", needs: "clean"},
	xcodebuild(Build, "-scheme -target -alltargets -project -workspace"),
	{name: "xctest", kind: Test},
	{name: "swiftlint", needs: "autocorrect baseline docs generate-docs reporters rules version help"},
	{name: "swiftlint lint", kind: Lint, operands: asPaths, bare: ".", finds: "*.swift", flags: flags{other: "--strict --config="}},
	{name: "swiftlint", kind: Lint, flags: flags{other: "--strict --config=", changes: "--autocorrect"}},
	{name: "swiftformat", kind: Format, needs: "--lint", operands: asPaths, finds: "*.swift", flags: flags{harmless: "--lint"}},
}

// namedOnly, as a tool's finds, matches no file: it does not search folders, or nobody can tell how.
const namedOnly = "/"

func goFormatter(name string) tool {
	return tool{name: name, kind: Format, needs: "-l -d", lists: "-l -d", operands: asPaths, finds: "*.go", flags: flags{
		harmless: "-l -d -e", other: "-s -extra -local=", changes: "-w",
	}}
}

func pythonFormatter(name string) tool {
	const checks = "--check --check-only"
	return tool{name: name, kind: Format, needs: checks, operands: asPaths, bare: ".", finds: pythonFiles, flags: flags{harmless: checks + " --diff"}}
}

func vitest(name string) tool {
	return tool{name: name, kind: Test, operands: asFilters, flags: flags{
		harmless: "--run --bail=", reporters: "--reporter=", overrides: "-t= --testNamePattern= --project=",
		other: "-c= --config= --coverage --globals --passWithNoTests", changes: "-u -w --ui",
	}}
}

// typeScript takes its operands as options, since naming a file turns tsconfig.json off.
func typeScript(name string) tool {
	return tool{name: name, kind: Types, emitsUnless: "--noEmit", flags: flags{
		harmless: "--pretty --pretty=false", other: "-p= --project= --noEmit --strict --skipLibCheck", builds: "-b --build",
		changes: "-w -v --init --showConfig --listFilesOnly --clean --dry",
	}}
}

func biome(name string, kind Kind) tool {
	return tool{name: name, kind: kind, operands: asPaths, bare: ".", flags: flags{
		harmless: "--reporter= --max-diagnostics= --colors=", changes: "--apply-unsafe",
	}}
}

func xcodebuild(kind Kind, actions string) tool {
	return tool{name: "xcodebuild", kind: kind, needs: actions, flags: flags{
		harmless: "-quiet -verbose -derivedDataPath= -resultBundlePath= -jobs= -showBuildTimingSummary",
		other:    "-scheme= -target= -alltargets -project= -workspace= -configuration= -destination= -sdk= -testPlan=",
		changes:  "-resolvePackageDependencies -exportArchive -exportLocalizations -importLocalizations",
		idles:    "-list -showBuildSettings -showdestinations -showTestPlans -enumerate-tests -dry-run -version",
	}}
}

func syntaxCheck(shell string) tool {
	return tool{name: shell + " -n", kind: Lint, operands: asPaths, finds: namedOnly}
}

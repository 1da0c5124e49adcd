//go:build live && linux

package live_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// modelURL stands for the scripted model's address in a driver's environment and configuration.
const modelURL = "MODEL_URL"

// A driver says how to run one host without a person, against the scripted model.
type driver struct {
	name       string
	program    string   // below the host's node_modules
	flags      []string // before any others
	promptFlag []string
	resumeFlag string
	env        []string
	configFile string // below HOME
	config     string

	wire        wire
	shellTool   string
	shellInput  string // with %s for the command as a JSON string
	freeform    bool
	delegate    reply // starts a sub-agent on subtaskPrompt
	fullContext int   // enough tokens to make it compact
}

var drivers = []driver{
	{
		name: "codex", program: ".bin/codex",
		flags:      []string{"exec", "--trust", "--dangerously-bypass-hook-trust"}, // in place of the two dialogs
		resumeFlag: "resume",
		env:        []string{"SCRIPTED_KEY=dummy"},
		configFile: ".codex/config.toml",
		config: `model = "gpt-6.2-sol"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_updates = false }
model_providers.scripted = { name = "scripted", base_url = "MODEL_URL/v1", env_key = "SCRIPTED_KEY", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0 }
`,
		wire: responsesWire, shellTool: "exec", freeform: true,
		shellInput:  `text((await tools.exec_command({cmd: %s, yield_time_ms: 30000})).output)`,
		delegate:    reply{tool: "spawn_agent", namespace: "collaboration", arguments: `{"task_name":"helper","fork_turns":"none","message":"` + subtaskPrompt + `"}`},
		fullContext: 490_000,
	},
	{
		name: "claude", program: "@anthropic-ai/claude-code-linux-x64/claude",
		flags:      []string{"--permission-mode", "manual", "--allowedTools=Bash,Agent"},
		promptFlag: []string{"-p"}, resumeFlag: "--resume",
		env:  []string{"ANTHROPIC_BASE_URL=MODEL_URL", "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
		wire: messagesWire, shellTool: "Bash", shellInput: `{"command":%s}`,
		delegate:    reply{tool: "Agent", arguments: `{"subagent_type":"general-purpose","description":"helper","prompt":"` + subtaskPrompt + `"}`},
		fullContext: 990_000,
	},
	{
		name: "gemini", program: ".bin/gemini",
		flags:      []string{"--yolo", "--model", "gemini-2.5-pro"},
		promptFlag: []string{"-p"}, resumeFlag: "--resume",
		env:        []string{"GOOGLE_GEMINI_BASE_URL=MODEL_URL", "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true"},
		configFile: ".gemini/settings.json",
		config:     `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false}}`,
		wire:       geminiWire, shellTool: "run_shell_command", shellInput: `{"command":%s}`,
		fullContext: 700_000,
	},
	{
		name: "qwen", program: ".bin/qwen",
		flags:      []string{"--yolo", "--auth-type", "openai"},
		promptFlag: []string{"-p"}, resumeFlag: "--resume",
		env:        []string{"OPENAI_BASE_URL=MODEL_URL/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=mock"},
		configFile: ".qwen/settings.json",
		config:     `{"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false},"memory":{"enableManagedAutoMemory":false}}`,
		wire:       chatWire, shellTool: "run_shell_command", shellInput: `{"command":%s}`,
		delegate:    reply{tool: "agent", arguments: `{"subagent_type":"general-purpose","description":"helper","run_in_background":true,"prompt":"` + subtaskPrompt + `"}`},
		fullContext: 172_000,
	},
	{
		name: "droid", program: "@factory/cli-linux-x64/bin/droid",
		flags:      []string{"exec", "--auto", "high", "--model", "custom:mock-0"},
		resumeFlag: "--fork", // it resumes only with a Factory login
		env:        []string{"FACTORY_DROID_AUTO_UPDATE_ENABLED=false", "FACTORY_OTEL_ENABLED=false", "FACTORY_DISABLE_KEYRING=1"},
		configFile: ".factory/settings.json",
		config:     `{"cloudSessionSync":false,"customModels":[{"model":"mock","displayName":"mock","provider":"generic-chat-completion-api","baseUrl":"MODEL_URL/v1","apiKey":"dummy"}]}`,
		wire:       chatWire, shellTool: "Execute", shellInput: `{"command":%s,"summary":"a test","riskLevel":"low","riskLevelReason":"a test"}`,
		fullContext: 900_000,
	},
	{
		name: "opencode", program: "opencode-linux-x64/bin/opencode",
		flags:      []string{"run"},
		resumeFlag: "--session",
		env:        []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true"},
		configFile: ".config/opencode/opencode.json",
		config: `{"model":"scripted/mock","share":"disabled","provider":{"scripted":{"npm":"@ai-sdk/openai-compatible",
"options":{"baseURL":"MODEL_URL/v1","apiKey":"dummy"},"models":{"mock":{"limit":{"context":200000,"output":8000}}}}}}`,
		wire: chatWire, shellTool: "bash", shellInput: `{"command":%s,"description":"a test"}`,
		delegate:    reply{tool: "task", arguments: `{"subagent_type":"general","description":"helper","prompt":"` + subtaskPrompt + `"}`},
		fullContext: 199_000,
	},
	{
		name: "copilot", program: "@github/copilot-linux-x64/copilot",
		flags:      []string{"--allow-all", "--no-auto-update"},
		promptFlag: []string{"-p"}, resumeFlag: "--resume",
		env: []string{
			"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=MODEL_URL/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=mock",
			"COPILOT_PROVIDER_MAX_PROMPT_TOKENS=200000", "COPILOT_ALLOW_ALL=true", // which also trusts the folder
		},
		wire: chatWire, shellTool: "bash", shellInput: `{"command":%s,"description":"a test","initial_wait":200}`,
		delegate:    reply{tool: "task", arguments: `{"agent_type":"task","name":"helper","description":"helper","prompt":"` + subtaskPrompt + `"}`},
		fullContext: 199_000,
	},
}

// shell is the step in which the model runs a command line.
func (d driver) shell(line string) step {
	return func(string) reply {
		return reply{tool: d.shellTool, freeform: d.freeform, arguments: fmt.Sprintf(d.shellInput, quoted(line))}
	}
}

// overflow is a step after which the host believes its context to be full.
func (d driver) overflow(shown string) reply {
	r := d.shell("true")(shown)
	r.tokens = d.fullContext
	return r
}

// driverNamed skips the test if -hosts leaves that host out.
func driverNamed(t *testing.T, name string) driver {
	t.Helper()
	if !slices.Contains(strings.Split(*chosenHosts, ","), name) {
		t.Skipf("-hosts leaves out %s", name)
	}
	return drivers[slices.IndexFunc(drivers, func(d driver) bool { return d.name == name })]
}

// onHosts runs a test on each of the named hosts, in a project of its own.
func onHosts(t *testing.T, names string, test func(*testing.T, *agent)) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		t.Run(name, func(t *testing.T) {
			d := driverNamed(t, name)
			test(t, newProject(t).agentOn(d))
		})
	}
}

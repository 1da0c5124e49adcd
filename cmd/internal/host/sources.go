package host

// This file has, for each host, the files that it reads hooks from and the switches that turn them off.
// docs/hosts.md says where each fact comes from, and names the places that are no files.

// Sources are where one host looks for hooks. Those of all files add up, but for what a File says it hides.
type Sources struct {
	// Folder is the host's own, in a project and in the user's home.
	Folder string
	// FolderVariable moves the user's folder, and HomeVariable the home in which that lies.
	FolderVariable, HomeVariable string
	// SystemFolders are the administrator's, by GOOS. They may begin with a %VARIABLE%.
	SystemFolders map[string]string
	// Files are in the order in which their switches win.
	Files []File
	// RunsRepeatsOnce means that the very same command in two files runs once.
	RunsRepeatsOnce bool
	Switches        []Switch
	// OffVariables each turn the project's hooks off.
	OffVariables []string
}

// A Level says where a File lies.
type Level int

// The levels.
const (
	System Level = iota
	// Project is the folder in which the host starts.
	Project
	// UpToRepository is Project, and each folder above it in its repository.
	UpToRepository
	// MainCheckout is the top of the repository's main worktree.
	MainCheckout
	User
)

// A File may hold hooks, switches or both. Its name, which may be a glob, says whether it is JSON or TOML.
type File struct {
	Level Level
	Name  string
	// MovedBy is a variable that gives its whole path.
	MovedBy string
	// EventsAtTop means that it has no member "hooks" around its events.
	EventsAtTop bool
	// FromMainCheckout means that a linked worktree gets the main one's hooks in place of its own.
	FromMainCheckout bool
	// Unless is a file in the same folder, whose very presence hides this one.
	Unless string
	// YieldsEvents means that it loses each event that an earlier file of its folder has.
	YieldsEvents bool
}

// A Switch is a setting that turns hooks off. The first file that has one of its keys decides.
type Switch struct {
	// Keys are its spellings, with dots between the members.
	Keys []string
	// Off is the JSON that it has then. If it is a list instead, an entry that is Listed does the same.
	Off, Listed string
	// SystemOnly means that only the administrator can set it.
	SystemOnly bool
	// ListsCommands means that it is a list of the hooks' own commands, and those of all files count.
	ListsCommands bool
}

func codexSources() Sources {
	return Sources{
		Folder: ".codex", FolderVariable: "CODEX_HOME",
		SystemFolders: map[string]string{"linux": "/etc/codex", "darwin": "/etc/codex", "windows": "%ProgramData%/OpenAI/Codex"},
		Files: []File{
			{Level: System, Name: "requirements.toml"},
			{Level: System, Name: "managed_config.toml"},
			{Level: UpToRepository, Name: "hooks.json", FromMainCheckout: true},
			{Level: UpToRepository, Name: "config.toml", FromMainCheckout: true},
			{Level: User, Name: "hooks.json"},
			{Level: User, Name: "config.toml"},
			{Level: System, Name: "hooks.json"},
			{Level: System, Name: "config.toml"},
		},
		Switches: []Switch{
			{Keys: []string{"features.hooks", "features.codex_hooks"}, Off: "false"},
			{Keys: []string{"allow_managed_hooks_only"}, Off: "true", SystemOnly: true},
		},
	}
}

func claudeSources() Sources {
	return Sources{
		Folder: ".claude", FolderVariable: "CLAUDE_CONFIG_DIR",
		SystemFolders: map[string]string{"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": "%ProgramFiles%/ClaudeCode"},
		Files: []File{
			{Level: System, Name: "managed-settings.d/*.json"},
			{Level: System, Name: "managed-settings.json"},
			{Level: MainCheckout, Name: "settings.local.json"},
			{Level: Project, Name: "settings.local.json"},
			{Level: Project, Name: "settings.json"},
			{Level: User, Name: "settings.json"},
		},
		RunsRepeatsOnce: true,
		Switches: []Switch{
			{Keys: []string{"disableAllHooks"}, Off: "true"},
			{Keys: []string{"allowManagedHooksOnly"}, Off: "true", SystemOnly: true},
			{Keys: []string{"strictPluginOnlyCustomization"}, Off: "true", Listed: "hooks", SystemOnly: true},
		},
		OffVariables: []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"},
	}
}

// geminiFiles serve Qwen Code too, which is a fork.
func geminiFiles(variablePrefix string) []File {
	return []File{
		{Level: System, Name: "settings.json", MovedBy: variablePrefix + "_SYSTEM_SETTINGS_PATH"},
		{Level: Project, Name: "settings.json"},
		{Level: User, Name: "settings.json"},
		{Level: System, Name: "system-defaults.json", MovedBy: variablePrefix + "_SYSTEM_DEFAULTS_PATH"},
		{Level: User, Name: "extensions/*/hooks/hooks.json"},
	}
}

func geminiSources() Sources {
	return Sources{
		Folder: ".gemini", HomeVariable: "GEMINI_CLI_HOME",
		SystemFolders: map[string]string{"linux": "/etc/gemini-cli", "darwin": "/Library/Application Support/GeminiCli", "windows": "%ProgramData%/gemini-cli"},
		Files:         geminiFiles("GEMINI_CLI"), RunsRepeatsOnce: true,
		Switches: []Switch{
			{Keys: []string{"hooksConfig.enabled"}, Off: "false"},
			{Keys: []string{"hooksConfig.disabled"}, ListsCommands: true},
		},
	}
}

func qwenSources() Sources {
	return Sources{
		Folder: ".qwen", FolderVariable: "QWEN_HOME",
		SystemFolders: map[string]string{"linux": "/etc/qwen-code", "darwin": "/Library/Application Support/QwenCode", "windows": "%ProgramData%/qwen-code"},
		Files:         geminiFiles("QWEN_CODE"), RunsRepeatsOnce: true,
		Switches:     []Switch{{Keys: []string{"disableAllHooks"}, Off: "true"}},
		OffVariables: []string{"QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"},
	}
}

func droidSources() Sources {
	files := []File{
		{Level: System, Name: "settings.json"},
		{Level: System, MovedBy: "FACTORY_ORG_MANAGED_SETTINGS_LOCAL_PATH"},
		{Level: System, MovedBy: "FACTORY_RUNTIME_SETTINGS_PATH"},
	}
	for _, level := range []Level{UpToRepository, User} {
		files = append(files,
			File{Level: level, Name: "hooks.json", EventsAtTop: true},
			File{Level: level, Name: "hooks/hooks.json", EventsAtTop: true, Unless: "hooks.json"},
			File{Level: level, Name: "settings.json", YieldsEvents: true},
		)
	}
	return Sources{
		Folder: ".factory", HomeVariable: "FACTORY_HOME_OVERRIDE",
		SystemFolders: map[string]string{"linux": "/etc/factory", "darwin": "/Library/Application Support/Factory", "windows": "%ProgramFiles%/Factory"},
		Files:         files,
		Switches: []Switch{
			{Keys: []string{"hooksDisabled", "hooks.hooksDisabled"}, Off: "true"},
			{Keys: []string{"allowManagedHooksOnly"}, Off: "true", SystemOnly: true},
		},
	}
}

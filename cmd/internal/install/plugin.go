package install

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state/fault"
)

// This file is about the plugin that runs our hooks on a host which has none of its own.

const pluginSubject = "plugin"

// A wholeFile is one that is written or removed as a whole. Without a text, it does not exist.
type wholeFile struct{ text string }

func (f *wholeFile) Exists() bool           { return f.text != "" }
func (f *wholeFile) Text() string           { return f.text }
func (f *wholeFile) Bytes() ([]byte, error) { return []byte(f.text), nil }

func readWholeFile(path string) (*wholeFile, error) {
	data, err := readSettingsFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return &wholeFile{string(data)}, err
}

// isPlugin reports whether the file is the present plugin. Git may have changed its line ends.
func (f *wholeFile) isPlugin(plugin host.Plugin) bool {
	return strings.ReplaceAll(f.text, "\r\n", "\n") == strings.ReplaceAll(plugin.Text, "\r\n", "\n")
}

// isOurs reports whether some release has written the file.
func (f *wholeFile) isOurs() bool { return strings.HasPrefix(f.text, host.PluginMark) }

// editPlugin drafts a step of the plugin's change, if the host has one.
func (u *setup) editPlugin(step func(*wholeFile) error) error {
	if u.Plugin.Name == "" {
		return nil
	}
	return edit(u, filepath.Join(u.Folder, u.Plugin.Name), pluginSubject, readWholeFile, step)
}

func (u *setup) addPlugin() error {
	return u.editPlugin(func(f *wholeFile) error {
		if f.Exists() && !f.isOurs() {
			return errors.New("devstate has not written this plugin")
		}
		if !f.isPlugin(u.Plugin) {
			f.text = u.Plugin.Text
		}
		return nil
	})
}

func (u *setup) removePlugin() error {
	return u.editPlugin(func(f *wholeFile) error {
		if f.isOurs() {
			f.text = ""
		}
		return nil
	})
}

// examinePlugins reports each file of our hooks that lacks the plugin to run them.
func (f *Findings) examinePlugins(u *setup) {
	for _, s := range u.sources {
		if u.Plugin.Name == "" || s.ours == nil {
			continue
		}
		path := filepath.Join(s.Folder, u.Plugin.Name)
		remedy := "devstate install " + u.host.Name
		if s.Level == host.User {
			remedy += globalFlag
		}
		switch present, _ := readWholeFile(path); {
		case !present.Exists():
			f.fail(fault.HookMissing, "%s does not run the hooks in %s without %s; to add it: %s", u.host.Title, s.name, path, remedy)
		case !present.isPlugin(u.Plugin):
			f.warn(fault.HookNotRun, "%s: %s is not the plugin that this binary writes; to fix it: %s", u.host.Title, path, remedy)
		}
	}
}

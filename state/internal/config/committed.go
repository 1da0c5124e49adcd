package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// At returns the config in the commit that a user named with ref. It is empty if the commit has none.
func At(ctx context.Context, project place.Project, ref string) (Config, error) {
	commit, err := git.Resolve(ctx, project.Root, ref+"^{commit}")
	if err != nil {
		return Config{}, fault.Request(fault.RefInvalid, "cannot take the config from %.80q: %v; name a commit that this clone has fetched", ref, err)
	}
	var config Config
	text, found, err := committedText(ctx, project.Root, commit)
	if found {
		_, config, err = parse(project, strings.NewReader(text))
	}
	if err == nil {
		err = refuseOtherProject(ctx, project, commit, found)
	}
	if err != nil {
		return Config{}, fault.New(fault.Damaged, fault.ConfigInvalid, "%s of %.80s cannot be used: %v", Name, ref, err)
	}
	return config, nil
}

func committedText(ctx context.Context, dir, commit string) (text string, found bool, err error) {
	text, err = git.File(ctx, dir, commit, Name)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return text, err == nil, err
	case git.Lacks(ctx, dir, commit, Name):
		return "", false, nil
	}
	return "", false, errors.New("this clone has not fetched it; git show does that")
}

// refuseOtherProject returns an error if the commit has its config in another folder. Adding or removing a
// DEV_STATE makes another folder the project, and a change could otherwise escape the config that way.
func refuseOtherProject(ctx context.Context, project place.Project, commit string, hasOwn bool) error {
	for dir := project.WorkDir; !hasOwn || dir != project.Root; dir = filepath.Dir(dir) {
		if _, err := git.File(ctx, dir, commit, Name); err == nil {
			return fmt.Errorf("there it lies in %s, but the project is now %s", dir, project.Root)
		}
		if folder := git.Folder(dir); folder == "." || folder == "" {
			break
		}
	}
	return nil
}

// ChangeFromHead returns a warning that says how the project's config differs from HEAD's. It returns nil if the
// two mean the same, or if there is no HEAD.
func ChangeFromHead(ctx context.Context, project place.Project) *fault.Diagnostic {
	text, err := git.File(ctx, project.Root, "HEAD", Name)
	inHead := err == nil
	if !inHead && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var before Config
	var beforeErr error
	if inHead {
		_, before, beforeErr = parse(project, strings.NewReader(text))
	}
	now, nowErr := Load(project)
	changes := now.ChangesFrom(before)
	switch {
	case beforeErr != nil && nowErr != nil:
		return nil // the unusable config is reported elsewhere
	case beforeErr != nil:
		changes = "HEAD's cannot be used"
	case nowErr != nil:
		changes = "it cannot be used"
	case changes == "":
		return nil
	}
	how := "differs from HEAD's"
	switch {
	case !inHead:
		how = "differs from HEAD, which has none"
	case !place.Exists(filepath.Join(project.Root, Name)):
		how = "is gone, though HEAD has it"
	}
	return new(fault.Warning(fault.PolicyChanged, "%s %s: %s", Name, how, changes))
}

// ChangesFrom describes how two configs differ, starting with what weakens the gates. It is empty if they mean the same.
func (c Config) ChangesFrom(before Config) string {
	var changes, dropped, altered, added []string
	for _, old := range before.Required {
		kept := c.RequirementFor(old.Command)
		if kept == nil {
			dropped = append(dropped, old.Text())
		} else if !kept.Terms.Equal(old.Terms) {
			altered = append(altered, old.Text())
		}
	}
	for _, required := range c.Required {
		if before.RequirementFor(required.Command) == nil {
			added = append(added, required.Text())
		}
	}
	tell := func(what string, names []string) {
		if len(names) > 0 {
			changes = append(changes, what+": "+model.NameSome(names, len(names)))
		}
	}
	tell("no longer required", dropped)
	tell("required with other options", altered)
	tell("newly ignored", Lacking(before.Ignore, c.Ignore))
	tell("newly prose", Lacking(before.Prose, c.Prose))
	tell("newly required", added)
	tell("no longer ignored", Lacking(c.Ignore, before.Ignore))
	tell("no longer prose", Lacking(c.Prose, before.Prose))
	return strings.Join(changes, "; ")
}

// Lacking returns the globs that are not in list.
func Lacking(list, globs []string) []string {
	return slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return slices.Contains(list, glob) })
}

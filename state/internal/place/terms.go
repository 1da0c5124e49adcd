package place

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/model"
)

// CleanTerms validates the terms of a command that runs in cwd, and returns them in their stored form.
func (p Project) CleanTerms(typed receipt.Terms, cwd string, outerRoots []string, storeDir string) (receipt.Terms, error) {
	terms := typed
	terms.ArtifactsInScope = typed.ArtifactsInScope && len(typed.Artifacts) > 0
	terms.OKExits = input.ExitCodes(typed.OKExits)
	terms.OuterRoot = ""
	if root := p.rootOf(outerRoots, cwd); root != "." {
		terms.OuterRoot = root
	}
	var err error
	for _, globs := range []*[]string{&terms.Only, &terms.Also, &terms.Ignore, &terms.Rewrites} {
		*globs, err = p.CleanGlobs(*globs)
		if err != nil {
			return terms, err
		}
	}
	terms.Artifacts, err = p.cleanArtifacts(typed.Artifacts, p.Abs(cwd), outerRoots, storeDir)
	if err != nil || typed.JUnit == "" {
		return terms, err
	}
	terms.JUnit, err = p.StoredPath(p.Abs(cwd), typed.JUnit)
	if err == nil && (lock.Within(p.Root, p.Abs(terms.JUnit)) || !doublestar.ValidatePattern(terms.JUnit) && !Exists(p.Abs(terms.JUnit))) {
		err = fault.Request(fault.PathInvalid, "--junit takes the reports' own file, folder or glob, which %s is not", typed.JUnit)
	}
	return terms, err
}

func (p Project) cleanArtifacts(typed []string, base string, outerRoots []string, storeDir string) ([]string, error) {
	var artifacts []string
	for _, path := range typed {
		stored, err := p.ArtifactPath(outerRoots, base, path)
		if err != nil {
			return nil, err
		}
		if stored == "." || lock.Within(p.Abs(stored), storeDir) || slices.Contains(strings.Split(stored, "/"), ".git") {
			return nil, fault.Request(fault.PathInvalid,
				"%s cannot be an artifact: name a file or folder that the command makes, outside %s and .git", path, StoreName)
		}
		artifacts = append(artifacts, stored)
	}
	return model.SortedSet(artifacts), nil
}

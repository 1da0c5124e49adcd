package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
)

// A config is DEV_STATE/config.json, which people write.
type config struct {
	ignore   []string
	required []requirement
}

type requirement struct {
	command
	terms receipt.Terms
}

func (c config) requirement(cmd command) *requirement {
	if i := slices.IndexFunc(c.required, func(r requirement) bool { return r.Hash == cmd.Hash }); i >= 0 {
		return &c.required[i]
	}
	return nil
}

func (s *Session) loadConfig() (config, error) {
	name := filepath.Join(s.project, storeName, configName)
	if _, err := os.Lstat(name); isMissing(err) {
		return config{}, nil
	}
	c, err := s.parseConfig(name)
	if err != nil {
		return config{}, refuse(Damaged, "CONFIG_INVALID", "%s/%s cannot be used: %v; correct it", storeName, configName, err).try("schema", "config")
	}
	return c, nil
}

func (s *Session) parseConfig(name string) (c config, err error) {
	file, err := openRegular(name)
	if err != nil {
		return c, err
	}
	defer file.Close()
	var written struct {
		Ignore   []string `json:"ignore"`
		Required []struct {
			Argv []string `json:"argv"`
			Cwd  string   `json:"cwd"`
			Only []string `json:"only"`
			Also []string `json:"also"`
		} `json:"required"`
	}
	if err := schemas.Decode("config", file, &written); err != nil {
		return c, err
	}
	if c.ignore, err = s.cleanGlobs(written.Ignore); err != nil {
		return c, err
	}
	for _, w := range written.Required {
		cwd := s.relative(realPath(resolve(s.project, strings.TrimSpace(w.Cwd))))
		if !isLocalGlob(cwd) {
			return c, fmt.Errorf("the cwd %q lies outside the project", w.Cwd)
		}
		r := requirement{command: newCommand(w.Argv, cwd)}
		if r.terms.Only, err = s.cleanGlobs(w.Only); err != nil {
			return c, err
		}
		if r.terms.Also, err = s.cleanGlobs(w.Also); err != nil {
			return c, err
		}
		if known := c.requirement(r.command); known == nil {
			c.required = append(c.required, r)
		} else if !known.terms.Equal(r.terms) {
			return c, fmt.Errorf("%q is required twice, on different files", r.Argv)
		}
	}
	return c, nil
}

// openRegular never blocks on a pipe.
func openRegular(name string) (*os.File, error) {
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not a regular file")
	}
	if err != nil {
		return nil, err
	}
	return os.Open(name)
}

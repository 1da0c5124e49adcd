package rig

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
)

// LocalSession is the folder of the default session, relative to the project.
const LocalSession = "DEV_STATE/sessions/local"

// PlaceSample makes a stored sample the project's session, as if it had been written there.
// adopt would bind it to the folder too, but that is a write, which upgrades the sample.
func (p *Project) PlaceSample(sample string) {
	p.Helper()
	p.Check(os.CopyFS(p.Path(LocalSession), os.DirFS(sample)))
	p.Write("DEV_STATE/.gitignore", "*\n!/config.json\n")
	var stored struct {
		Owner struct {
			Folder string `json:"root_fingerprint"`
		} `json:"owner_context"`
	}
	p.Check(json.Unmarshal([]byte(p.Read(LocalSession+"/current.json")), &stored))
	folder := p.Path(LocalSession)
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		folder = strings.ToLower(folder)
	}
	rebound := func(name string) []byte {
		return []byte(strings.ReplaceAll(p.Read(LocalSession+"/"+name), stored.Owner.Folder, hash([]byte(folder))))
	}
	for _, name := range []string{"current.json", "previous.json"} {
		p.Write(LocalSession+"/"+name, string(reseal(rebound(name))))
	}
	var history []byte
	for line := range bytes.Lines(rebound("history.jsonl")) {
		history = append(history, reseal(line)...)
	}
	p.Write(LocalSession+"/history.jsonl", string(history))
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// reseal makes the checksum at the end of a state or a history line fit its bytes.
func reseal(data []byte) []byte {
	const key = `"checksum":`
	start := bytes.LastIndex(data, []byte(key))
	if start >= 0 {
		_, checksum, _ := bytes.Cut(data[start+len(key):], []byte(`"`))
		copy(checksum, hash(data[:start]))
	}
	return data
}

package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
)

// The files of DEV_STATE 1.1, as far as an import believes them. Its stored bases and
// artifact hashes are left out: they outlive edits and even failures.

type legacyState struct {
	TaskID     string   `json:"task_id"`
	Generation int      `json:"generation"`
	Phase      string   `json:"phase"`
	ActiveItem string   `json:"active_item_id"`
	NextAction string   `json:"next_action"`
	Roots      []string `json:"artifact_roots"`
	Items      []struct {
		ID       string   `json:"item_id"`
		Summary  string   `json:"summary"`
		Progress Progress `json:"progress"`
		Receipts []struct {
			Path   string `json:"path"`
			SHA256 string `json:"sha256"`
		} `json:"receipt_refs"`
	} `json:"items"`
	Questions   []Question `json:"unresolved"`
	Authorities []struct {
		authoritySpec
		SHA256 string `json:"sha256"`
	} `json:"authority_refs"`
}

type legacyReceipt struct {
	ID         string    `json:"receipt_id"`
	ItemID     string    `json:"item_id"`
	Argv       []string  `json:"argv"`
	Cwd        string    `json:"cwd"`
	StartedAt  time.Time `json:"started_at"`
	FinishedAt time.Time `json:"finished_at"`
	Result     string    `json:"result"`
	ExitCode   *int      `json:"exit_code"`
	Stdout     legacyLog `json:"stdout"`
	Stderr     legacyLog `json:"stderr"`
	Artifacts  []struct {
		artifactSpec
		SHA256 string `json:"sha256"`
	} `json:"artifact_fingerprints"`
	Acceptance struct {
		OKExits []int `json:"success_exit_codes"`
	} `json:"acceptance"`
	edited bool
}

type legacyLog struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

type legacyImport struct {
	*inheritance
	folder foreignFolder
	root   string
	texts  textCleaner
}

// importLegacy rebuilds the evidence from the receipts, in the order of time. They hold no
// fingerprint of the tree, so an old pass is UNKNOWN.
func importLegacy(folder foreignFolder, data []byte) (*inheritance, error) {
	var old legacyState
	if err := json.Unmarshal(data, &old); err != nil {
		return nil, err
	}
	in := legacyImport{folder: folder, inheritance: &inheritance{
		document: &document{Generation: old.Generation}, origin: Origin{SessionID: old.TaskID, Generation: old.Generation, Legacy: true},
	}}
	if len(old.Roots) > 0 {
		in.project, in.root = old.Roots[0], slashed(old.Roots[0])
	}
	in.focus = focus{Phase: in.texts.optional("phase", old.Phase), ActiveItem: old.ActiveItem}
	in.setNext(new(in.texts.optional("next action", old.NextAction)), old.ActiveItem)
	pins := map[string]string{}
	for _, it := range old.Items {
		basis := Declared
		if it.Progress == NotStarted {
			basis = Unverified
		}
		in.Items = append(in.Items, item{ID: it.ID, Summary: in.texts.optional("summary", it.Summary), Progress: it.Progress, Basis: basis})
		for _, ref := range it.Receipts {
			if path.Dir(ref.Path) != receiptsName || !isLocalGlob(ref.Path) {
				return nil, fmt.Errorf("the receipt path %.200q leads outside the folder's receipts", ref.Path)
			}
			pins[ref.Path] = ref.SHA256
		}
	}
	for _, q := range old.Questions {
		in.Questions = upsert(in.Questions, in.texts.question(q))
	}
	for _, a := range old.Authorities {
		in.Authorities = upsert(in.Authorities, observedFile{ID: a.ID, Path: in.rebase(a.Path), Role: in.texts.optional("role", a.Role), SHA256: a.SHA256})
	}
	for _, r := range in.readReceipts(pins) {
		if err := in.takeReceipt(r); err != nil {
			return nil, err
		}
	}
	return in.inheritance, in.texts.err
}

// slashed spells a path of either system one way.
func slashed(name string) string {
	if len(name) > 1 && name[1] == ':' || strings.HasPrefix(name, `\\`) {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	return path.Clean(name)
}

// rebase makes a path below the old project relative, so that it means the same file here.
func (in *legacyImport) rebase(name string) string {
	name = slashed(name)
	prefix := strings.TrimSuffix(in.root, "/") + "/"
	onWindows := len(prefix) > 1 && prefix[1] == ':'
	head := (name + "/")[:min(len(prefix), len(name)+1)]
	if in.root != "" && (head == prefix || onWindows && strings.EqualFold(head, prefix)) {
		return cmp.Or(name[min(len(prefix), len(name)):], ".")
	}
	return name
}

// readReceipts includes those that no state names: a write during a run orphaned it there.
func (in *legacyImport) readReceipts(pins map[string]string) []legacyReceipt {
	names, _ := fs.Glob(in.folder.FS(), receiptsName+"/*.json")
	var receipts []legacyReceipt
	for _, name := range sortedSet(append(names, slices.Collect(maps.Keys(pins))...)) {
		var r legacyReceipt
		data, err := in.folder.read(name, maxForeignFile)
		if err == nil {
			err = json.Unmarshal(data, &r)
		}
		if err != nil {
			in.remark("%.200s was not imported: %v", name, err)
			continue
		}
		if pin, pinned := pins[name]; pinned && pin != hashOf(data) {
			r.edited = true
			in.remark("%.200s was edited, so nothing rests on it", name)
		}
		receipts = append(receipts, r)
	}
	slices.SortStableFunc(receipts, func(a, b legacyReceipt) int { return a.StartedAt.Compare(b.StartedAt) })
	return receipts
}

func (in *legacyImport) takeReceipt(old legacyReceipt) error {
	r := &receipt.Receipt{
		Format: receipt.Format, ID: nextID("r", &in.Counters.Receipts), StartedAt: old.StartedAt.UTC(), FinishedAt: old.FinishedAt.UTC(),
		Result: receipt.Result(old.Result), ExitCode: old.ExitCode,
	}
	observed := r.Result == receipt.Observed
	if old.Result == "OUTPUT_LIMIT" {
		r.Result, r.Cause = receipt.Fail, "DEV_STATE 1.1 failed it for too much output"
	}
	if !observed && (len(old.Argv) == 0 || r.Result != receipt.Pass && !r.Result.Failed()) {
		return fmt.Errorf("receipt %.80q has no command or no known result", old.ID)
	}
	cmd := newCommand(old.Argv, in.rebase(old.Cwd))
	if !observed {
		r.Argv, r.Cwd = cmd.Argv, cmd.Cwd
		r.Binding = &receipt.Binding{Problem: "it ran under DEV_STATE 1.1, which did not fingerprint the files"}
		r.Terms.OKExits = exitCodes(old.Acceptance.OKExits)
	}
	for _, artifact := range old.Artifacts {
		r.Files = append(r.Files, receipt.File{Path: in.rebase(artifact.Path), SHA256: artifact.SHA256})
	}
	var output receipt.Output
	output.Stdout, r.Stdout = receipt.KeepLog(in.readLog(old.Stdout))
	output.Stderr, r.Stderr = receipt.KeepLog(in.readLog(old.Stderr))
	if err := schemas.Validate("receipt", encodeJSON(r, "")); err != nil {
		return fmt.Errorf("receipt %.80q is malformed %w", old.ID, err)
	}
	files, pin := packReceipt(r, output)
	in.files = append(in.files, files...)
	if old.edited {
		pin.Distrusted = "its receipt from DEV_STATE 1.1 was edited"
	}
	event := Event{
		At: r.FinishedAt, Operation: "observe", ItemIDs: distinct([]string{brief(old.ItemID)}),
		ReceiptID: r.ID, Result: r.Result, ReceiptSHA256: pin.SHA256,
	}
	it := cmp.Or(find(in.Items, old.ItemID), &item{})
	if observed {
		for i, artifact := range old.Artifacts {
			it.Files = putFile(it.Files, observedFile{ID: artifact.ID, Path: r.Files[i].Path, Role: in.texts.optional("role", artifact.Role), SHA256: artifact.SHA256}, new(*pin))
		}
	} else {
		c := in.declare(checkPlan{command: cmd, terms: r.Terms})
		c.Run, event.Operation, event.CheckID = pin, "verify", c.ID
		it.attach(c)
	}
	event.Summary = fmt.Sprintf("%s (was %s)", strings.TrimSpace(old.Result+" "+cmd.text()), brief(old.ID))
	in.history = append(in.history, event)
	return nil
}

func (in *legacyImport) readLog(log legacyLog) []byte {
	data, err := in.folder.read(log.Path, maxForeignFile)
	if err != nil || path.Dir(log.Path) != receiptsName || hashOf(data) != log.SHA256 {
		in.remark("the log %.200q is missing, edited or outside the folder, and was not imported", log.Path)
		return nil
	}
	return data
}

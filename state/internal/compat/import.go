package compat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/inherit"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// An importer gathers the inheritance from a session of DEV_STATE 1.1.
type importer struct {
	*inherit.Inheritance
	folder inherit.Folder
	// oldRoot is where the project was, with slashes.
	oldRoot string
	texts   input.Texts
}

// Import converts the 1.1 session whose current.json is data. It rebuilds the evidence from the receipts, oldest
// first. Those receipts hold no fingerprint of the tree, so an old pass is UNKNOWN.
func Import(folder inherit.Folder, data []byte) (*inherit.Inheritance, error) {
	var old oldState
	if err := json.Unmarshal(data, &old); err != nil {
		return nil, err
	}
	im := importer{folder: folder, Inheritance: &inherit.Inheritance{
		Document: &model.Document{Position: model.Position{Generation: old.Generation}},
		Source:   model.Origin{SessionID: old.TaskID, Generation: old.Generation, Legacy: true},
	}}
	if len(old.Roots) > 0 {
		im.Project = old.Roots[0]
		im.oldRoot = slashed(old.Roots[0])
	}
	im.takePlan(old)
	hashes, err := receiptHashes(old.Items)
	if err != nil {
		return nil, err
	}
	for _, r := range im.readReceipts(hashes) {
		if err := im.takeReceipt(r); err != nil {
			return nil, err
		}
	}
	return im.Inheritance, im.texts.Err
}

func (im *importer) takePlan(old oldState) {
	im.Phase = im.texts.Optional("phase", old.Phase)
	im.ActiveItem = old.ActiveItem
	im.SetNext(im.texts.IfGiven("next action", &old.NextAction), old.ActiveItem)
	for _, it := range old.Items {
		basis := model.Declared
		if it.Progress == model.NotStarted {
			basis = model.Unverified
		}
		im.Items = append(im.Items, model.Item{ID: it.ID, Summary: im.texts.Optional("summary", it.Summary), Progress: it.Progress, Basis: basis})
	}
	for _, question := range old.Questions {
		im.Questions.Put(im.texts.Question(question))
	}
	for _, a := range old.Authorities {
		im.Authorities.Put(model.ObservedFile{ID: a.ID, Path: im.rebase(a.Path), Role: im.texts.Optional("role", a.Role), SHA256: a.SHA256})
	}
}

// receiptHashes returns the hashes that the items have for their receipts, by path.
func receiptHashes(items []oldItem) (map[string]string, error) {
	hashes := map[string]string{}
	for _, it := range items {
		for _, file := range it.Receipts {
			if path.Dir(file.Path) != place.ReceiptsName || !place.IsLocal(file.Path) {
				return nil, fmt.Errorf("the receipt path %.200q leads outside the folder's receipts", file.Path)
			}
			hashes[file.Path] = file.SHA256
		}
	}
	return hashes, nil
}

// slashed cleans a Windows or Unix path, and writes it with forward slashes.
func slashed(name string) string {
	if hasDrive(name) || strings.HasPrefix(name, `\\`) {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	return path.Clean(name)
}

func hasDrive(name string) bool { return len(name) > 1 && name[1] == ':' }

// rebase makes a path below the old project relative, so that it means the same file here.
func (im *importer) rebase(name string) string {
	name = slashed(name)
	if im.oldRoot == "" {
		return name
	}
	prefix := strings.TrimSuffix(im.oldRoot, "/") + "/"
	head := (name + "/")[:min(len(prefix), len(name)+1)]
	if head != prefix && (!hasDrive(prefix) || !strings.EqualFold(head, prefix)) {
		return name
	}
	return cmp.Or(name[min(len(prefix), len(name)):], ".")
}

// readReceipts returns all receipts, oldest first, even those that the state lacks: in 1.1 a write during a run orphans one.
func (im *importer) readReceipts(hashes map[string]string) []oldReceipt {
	names, _ := fs.Glob(im.folder.FS(), place.ReceiptsName+"/*.json")
	var receipts []oldReceipt
	for _, name := range model.SortedSet(slices.AppendSeq(names, maps.Keys(hashes))) {
		var r oldReceipt
		data, err := im.folder.Read(name, inherit.MaxFile)
		if err == nil {
			err = json.Unmarshal(data, &r)
		}
		if err != nil {
			im.Remark("%.200s was not imported: %v", name, err)
			continue
		}
		if hash, named := hashes[name]; named && hash != model.Hash(data) {
			r.edited = true
			im.Remark("%.200s was edited, so nothing rests on it", name)
		}
		receipts = append(receipts, r)
	}
	slices.SortStableFunc(receipts, func(a, b oldReceipt) int { return a.StartedAt.Compare(b.StartedAt) })
	return receipts
}

func (im *importer) takeReceipt(old oldReceipt) error {
	command := input.Command(old.Argv, im.rebase(old.Cwd))
	r, output, err := im.convert(old, command)
	if err != nil {
		return err
	}
	files, ref := format.EncodeReceipt(r, output)
	im.Files = append(im.Files, files...)
	if old.edited {
		ref.Distrusted = "its receipt from DEV_STATE 1.1 was edited"
	}
	event := model.Event{
		At: r.FinishedAt, Operation: "observe", ItemIDs: model.Distinct([]string{model.Brief(old.ItemID)}),
		Summary:   fmt.Sprintf("%s (was %s)", strings.TrimSpace(old.Result+" "+command.Text()), model.Brief(old.ID)),
		ReceiptID: r.ID, Result: r.Result, ReceiptSHA256: ref.SHA256,
	}
	it := cmp.Or(im.Items.Find(old.ItemID), &model.Item{}) // the receipt of an unknown item goes to none
	if r.Result == receipt.Observed {
		for _, artifact := range old.Artifacts {
			role := im.texts.Optional("role", artifact.Role)
			it.PutFile(model.ObservedFile{ID: artifact.ID, Path: im.rebase(artifact.Path), Role: role, SHA256: artifact.SHA256, Run: new(*ref)})
		}
	} else {
		check := im.DefineCheck(command, r.Terms)
		check.Run = ref
		it.Attach(check)
		event.Operation = "verify"
		event.CheckID = check.ID
	}
	im.History = append(im.History, event)
	return nil
}

// convert returns a 1.1 receipt and its output in the current format.
func (im *importer) convert(old oldReceipt, command model.Command) (*receipt.Receipt, receipt.Output, error) {
	var output receipt.Output
	r := &receipt.Receipt{
		Format: receipt.Format, ID: im.NextReceiptID(), StartedAt: old.StartedAt.UTC(), FinishedAt: old.FinishedAt.UTC(),
		Result: receipt.Result(old.Result), ExitCode: old.ExitCode,
	}
	if old.Result == "OUTPUT_LIMIT" {
		r.Result = receipt.Fail
		r.Cause = "DEV_STATE 1.1 failed it for too much output"
	}
	if r.Result != receipt.Observed {
		if len(old.Argv) == 0 || r.Result != receipt.Pass && !r.Result.Failed() {
			return nil, output, fmt.Errorf("receipt %.80q has no command or no known result", old.ID)
		}
		r.Argv = command.Argv
		r.Cwd = command.Cwd
		r.Binding = &receipt.Binding{Problem: "it ran under DEV_STATE 1.1, which did not fingerprint the files"}
		r.Terms.OKExits = input.ExitCodes(old.Acceptance.OKExits)
	}
	for _, artifact := range old.Artifacts {
		r.Files = append(r.Files, receipt.File{Path: im.rebase(artifact.Path), SHA256: artifact.SHA256})
	}
	output.Stdout, r.Stdout = receipt.KeepLog(im.readLog(old.Stdout))
	output.Stderr, r.Stderr = receipt.KeepLog(im.readLog(old.Stderr))
	if err := format.ValidateReceipt(schemas.JSON(r, "")); err != nil {
		return nil, output, fmt.Errorf("receipt %.80q is malformed %w", old.ID, err)
	}
	return r, output, nil
}

func (im *importer) readLog(log oldFile) []byte {
	data, err := im.folder.Read(log.Path, inherit.MaxFile)
	if err != nil || path.Dir(log.Path) != place.ReceiptsName || model.Hash(data) != log.SHA256 {
		im.Remark("the log %.200q is missing, edited or outside the folder, and was not imported", log.Path)
		return nil
	}
	return data
}

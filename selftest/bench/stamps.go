//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// stampsRow times status in a project with 1,000 installed packages and a .env, beside the same project without either.
func (b *bench) stampsRow() {
	project := func(name string, packages int) command {
		dir := b.repository(name, func(dir string) {
			check(os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("node_modules\n.env\n"), 0o644))
		})
		for i := range packages {
			folder := filepath.Join(dir, "node_modules", fmt.Sprint("package", i))
			check(os.MkdirAll(folder, 0o755))
			check(os.WriteFile(filepath.Join(folder, "package.json"), []byte(`{"version": "1.0.0"}`), 0o644))
		}
		if packages > 0 {
			b.run(shell(dir, "echo {} | tee package.json >node_modules/.package-lock.json; echo API_TOKEN=0123456789 >.env"))
		}
		b.settle(dir)
		return in(b.verified(dir), status).saying("1 check FRESH")
	}
	b.pair("`status --compact`, 1,000 installed packages and a `.env`", project("installed", 1000), "with neither", project("bare", 0), 1.1, 10*b.runs)
}

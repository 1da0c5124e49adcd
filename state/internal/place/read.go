package place

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
)

// OpenRegular opens a file that a user named. It refuses a pipe, on which opening would block.
func OpenRegular(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return os.Open(path)
}

// HashFile returns the SHA-256 of a file that a user named. Its error does not repeat the path.
func HashFile(ctx context.Context, path string) (string, error) {
	file, err := OpenRegular(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "", pathErr.Err
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	// Closing the file ends a read that outlasts the context.
	stop := context.AfterFunc(ctx, func() { _ = file.Close() })
	defer stop()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

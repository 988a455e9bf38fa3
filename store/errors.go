package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/searchdocs/searchdocs"
)

// fault sorts failures by what can be done about them.
type fault int

const (
	faultOther fault = iota
	faultBusy
	faultDamaged
	faultFull
	faultUnwritable
	faultIO
	faultNoCgo
)

var errDamaged = errors.New("the store is not as it was written")

func faultOf(err error) fault {
	switch {
	case err == nil:
		return faultOther
	case errors.Is(err, errDamaged):
		return faultDamaged
	case isFull(err):
		return faultFull
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return faultUnwritable
	}
	_, ofPath := errors.AsType[*fs.PathError](err)
	_, ofRename := errors.AsType[*os.LinkError](err)
	if ofPath || ofRename {
		return faultIO
	}
	return sqliteFault(err)
}

func isFull(err error) bool {
	const handleDiskFull, diskFull = syscall.Errno(39), syscall.Errno(112) // Windows' own numbers
	if runtime.GOOS == "windows" && (errors.Is(err, handleDiskFull) || errors.Is(err, diskFull)) {
		return true
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

func (db *DB) explain(err error) error {
	return explain(searchdocs.TypeSession, filepath.Dir(db.path), err)
}

// explain turns a failure under the cache folder dir into an Error with a next step.
func explain(typ searchdocs.ErrorType, dir string, err error) error {
	if known, ok := errors.AsType[*searchdocs.Error](err); ok && (known.Code != searchdocs.CodeInternal || !isFull(err)) {
		return known
	}
	const elsewhere = "or set SEARCH_DOCS_CACHE_DIR to another folder."
	disk := func(what string) *searchdocs.Error {
		return searchdocs.Errorf(typ, searchdocs.CodeDisk, "the cache %s %s: %w", dir, what, err)
	}
	switch faultOf(err) {
	case faultFull:
		return disk("is on a full disk").WithHint("Free some space, run `search-docs cache clear`, " + elsewhere)
	case faultUnwritable:
		return disk("cannot be written").WithHint("Make it a folder that you can write to, " + elsewhere)
	case faultBusy:
		return disk("is locked by another process").WithHint("Try again when that has finished, " + elsewhere).AsRetryable()
	case faultDamaged, faultIO:
		return disk("could not be used").WithHint("Check the disk and its free space, " + elsewhere)
	case faultNoCgo:
		return searchdocs.Errorf(typ, searchdocs.CodeToolMissing, "this program was built without cgo, which SQLite needs").
			WithHint("Install a C compiler and build again with CGO_ENABLED=1.")
	default:
		return searchdocs.AsError(err, typ)
	}
}

package cachedir

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"github.com/searchdocs/searchdocs"
)

// Fault sorts failures by what can be done about them.
type Fault int

// The faults.
const (
	Other Fault = iota
	Busy
	Damaged
	full
	Unwritable
	unreadable
	noCgo
)

// ErrDamaged marks a store whose content cannot be right.
var ErrDamaged = errors.New("the store is not as it was written")

// FaultOf sorts a failure of the file system or of SQLite.
func FaultOf(err error) Fault {
	switch {
	case err == nil:
		return Other
	case errors.Is(err, ErrDamaged):
		return Damaged
	case IsFull(err):
		return full
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return Unwritable
	}
	_, ofPath := errors.AsType[*fs.PathError](err)
	_, ofRename := errors.AsType[*os.LinkError](err)
	if ofPath || ofRename {
		return unreadable
	}
	return sqliteFault(err)
}

// IsDiskFault reports whether err is a failure to read or write that has not been explained yet.
func IsDiskFault(err error) bool {
	_, explained := errors.AsType[*searchdocs.Error](err)
	fault := FaultOf(err)
	return !explained && (fault == full || fault == Unwritable || fault == unreadable)
}

// IsFull reports whether err comes from a full disk or a spent quota.
func IsFull(err error) bool {
	const handleDiskFull, diskFull = syscall.Errno(39), syscall.Errno(112) // Windows' own numbers
	if runtime.GOOS == "windows" && (errors.Is(err, handleDiskFull) || errors.Is(err, diskFull)) {
		return true
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

// Explain turns a failure under the cache folder dir into an Error with a next step.
func Explain(typ searchdocs.ErrorType, dir string, err error) error {
	if known, ok := errors.AsType[*searchdocs.Error](err); ok && (known.Code != searchdocs.CodeInternal || !IsFull(err)) {
		return known
	}
	const elsewhere = "or set SEARCH_DOCS_CACHE_DIR to another folder."
	disk := func(what string) *searchdocs.Error {
		return searchdocs.Errorf(typ, searchdocs.CodeDisk, "the cache %s %s: %w", dir, what, err)
	}
	switch FaultOf(err) {
	case full:
		return disk("is on a full disk").WithHint("Free some space, run `search-docs cache clear`, " + elsewhere)
	case Unwritable:
		return disk("cannot be written").WithHint("Make it a folder that you can write to, " + elsewhere)
	case Busy:
		return disk("is locked by another process").WithHint("Try again when that has finished, " + elsewhere).AsRetryable()
	case Damaged, unreadable:
		return disk("could not be used").WithHint("Check the disk and its free space, " + elsewhere)
	case noCgo:
		return searchdocs.Errorf(typ, searchdocs.CodeToolMissing, "this program was built without cgo, which SQLite needs").
			WithHint("Install a C compiler and build again with CGO_ENABLED=1.")
	default:
		return searchdocs.AsError(err, typ)
	}
}

//go:build cgo

package cachedir

import (
	"errors"
	"strings"

	"github.com/mattn/go-sqlite3"
)

func sqliteFault(err error) Fault {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		if strings.HasPrefix(err.Error(), "sql: Scan error") {
			return Damaged // the tables are STRICT, so SQLite did not store that value
		}
		return Other
	}
	switch failure.Code {
	case sqlite3.ErrBusy, sqlite3.ErrLocked, sqlite3.ErrProtocol:
		return Busy
	case sqlite3.ErrCorrupt, sqlite3.ErrNotADB:
		return Damaged
	case sqlite3.ErrFull:
		return full
	case sqlite3.ErrReadonly, sqlite3.ErrPerm, sqlite3.ErrCantOpen:
		return Unwritable
	case sqlite3.ErrIoErr:
		if IsFull(failure.SystemErrno) {
			return full
		}
		return unreadable
	}
	// A schema that is not the one its version promises has no code of its own.
	for _, sign := range []string{"no such table", "no such column", "has no column", "already exists", "unsupported file format"} {
		if strings.Contains(failure.Error(), sign) {
			return Damaged
		}
	}
	return Other
}

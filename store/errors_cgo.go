//go:build cgo

package store

import (
	"errors"
	"strings"

	"github.com/mattn/go-sqlite3"
)

func sqliteFault(err error) fault {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		if strings.HasPrefix(err.Error(), "sql: Scan error") {
			return faultDamaged // the tables are STRICT, so SQLite did not store that value
		}
		return faultOther
	}
	switch failure.Code {
	case sqlite3.ErrBusy, sqlite3.ErrLocked, sqlite3.ErrProtocol:
		return faultBusy
	case sqlite3.ErrCorrupt, sqlite3.ErrNotADB:
		return faultDamaged
	case sqlite3.ErrFull:
		return faultFull
	case sqlite3.ErrReadonly, sqlite3.ErrPerm, sqlite3.ErrCantOpen:
		return faultUnwritable
	case sqlite3.ErrIoErr:
		if isFull(failure.SystemErrno) {
			return faultFull
		}
		return faultIO
	}
	// A schema that is not the one its version promises has no code of its own.
	for _, sign := range []string{"no such table", "no such column", "has no column", "already exists", "unsupported file format"} {
		if strings.Contains(failure.Error(), sign) {
			return faultDamaged
		}
	}
	return faultOther
}

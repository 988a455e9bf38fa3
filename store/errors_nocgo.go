//go:build !cgo

package store

import "strings"

// Without cgo the driver is a stub that has no error type and refuses to connect.
func sqliteFault(err error) fault {
	if strings.Contains(err.Error(), "CGO_ENABLED=0") {
		return faultNoCgo
	}
	return faultOther
}

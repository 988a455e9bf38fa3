//go:build !cgo

package cachedir

import "strings"

// Without cgo the driver is a stub that has no error type and refuses to connect.
func sqliteFault(err error) Fault {
	if strings.Contains(err.Error(), "CGO_ENABLED=0") {
		return noCgo
	}
	return Other
}

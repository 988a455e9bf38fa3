//go:build !linux

package tree

import "os"

func readInto(buf []byte, _ *os.File, _ string) ([]byte, bool) { return buf, false }

func readWhole(*os.File, string) ([]byte, bool) { return nil, false }

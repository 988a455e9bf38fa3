//go:build !linux

package tree

import (
	"io"
	"os"
)

func readWhole(*os.File, string) ([]byte, bool) { return nil, false }

func openStream(*os.File, string) (io.ReadCloser, bool) { return nil, false }

func listFolder(*os.File, string, bool) ([]child, bool) { return nil, false }

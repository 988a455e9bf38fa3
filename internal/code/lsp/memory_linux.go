package lsp

import (
	"os"
	"strconv"
	"strings"
	"time"
)

const memoryInterval = 500 * time.Millisecond

// groupMemory returns the resident bytes of a process group.
func groupMemory(group int) (total int64) {
	// In /proc/PID/stat, counted from the field after the program's name.
	const groupField, pagesField = 2, 21
	entries, _ := os.ReadDir("/proc") // without it there is nothing to measure
	for _, entry := range entries {
		if name := entry.Name(); name[0] < '0' || name[0] > '9' {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // the process may have ended
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > pagesField && fields[groupField] == strconv.Itoa(group) {
			pages, _ := strconv.ParseInt(fields[pagesField], 10, 64)
			total += pages * int64(os.Getpagesize())
		}
	}
	return total
}

package httpcall_test

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/searchdocs/searchdocs/internal/base/httpcall"
)

func TestTry(t *testing.T) {
	for _, tc := range []struct {
		name       string
		status     int
		retryAfter string
		tries      int
		waited     time.Duration
	}{
		{"pauses double", http.StatusBadGateway, "", 3, 750 * time.Millisecond},
		{"the server names a pause", http.StatusTooManyRequests, "1.5", 3, 3 * time.Second},
		{"as a date", http.StatusTooManyRequests, "Sat, 01 Jan 2000 00:00:04 GMT", 3, 4 * time.Second},
		{"in words", http.StatusTooManyRequests, "NaN", 3, 750 * time.Millisecond},
		{"too long a pause", http.StatusTooManyRequests, "1e99", 1, 0},
		{"a failure that will not pass", http.StatusForbidden, "1", 1, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			start, tries := time.Now(), 0
			_, err := httpcall.Try(t.Context(), httpcall.Attempts{Timeout: 10 * time.Second, Retries: 2}, func(context.Context) (int, error) {
				tries++
				return 0, httpcall.Refused(tc.status, tc.retryAfter)
			})
			if err == nil || tries != tc.tries || time.Since(start) != tc.waited {
				t.Errorf("%s: %v after %d tries and %v", tc.name, err, tries, time.Since(start))
			}
		})
	}
}

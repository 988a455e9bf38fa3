package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/searchdocs/searchdocs/internal/source/files/tree"
	"github.com/searchdocs/searchdocs/internal/testkit"
)

func folder(t *testing.T) *tree.Tree {
	source, err := tree.Open(testkit.Folder(t, map[string]string{".gitignore": "*.log\nout/", "out/a": "", "src/a": ""}), true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { source.Close() })
	return source
}

func TestChangesInNewFoldersAreSeen(t *testing.T) {
	source, calls, done := folder(t), 0, errors.New("done")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := Run(ctx, source, func() error {
		switch calls++; calls {
		case 1:
			return os.MkdirAll(filepath.Join(source.Dir(), "new", "deep"), 0o750)
		case 2:
			return os.WriteFile(filepath.Join(source.Dir(), "new", "deep", "a"), nil, 0o600)
		}
		return done
	})
	if !errors.Is(err, done) {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func TestPace(t *testing.T) {
	const step = quiet*2/3 - time.Millisecond
	source := folder(t)
	for name, tt := range map[string]struct {
		file     string // written every step; if empty, the queue overflows instead
		steps    int
		addError error
		want     []time.Duration
		watched  int
	}{
		"a burst":        {"src/a", 5, nil, []time.Duration{0, 4*step + quiet}, 2},
		"no pause":       {"src/a", 40, nil, []time.Duration{0, patience, 39*step + quiet}, 2},
		"ignored":        {"src/a.log", 5, nil, []time.Duration{0}, 2},
		"new rules":      {".gitignore", 1, nil, []time.Duration{0, quiet}, 4},
		"an overflow":    {"", 1, nil, []time.Duration{0, quiet}, 4},
		"out of watches": {"", 0, errors.New("no space"), []time.Duration{0, pollEvery, 2 * pollEvery}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				events, errs, watched := make(chan fsnotify.Event), make(chan error), 0
				w := &watcher{source: source, events: events, errors: errs, add: func(string) error { watched++; return tt.addError }}
				go func() {
					for range tt.steps {
						if tt.file == "" {
							errs <- fsnotify.ErrEventOverflow
						} else {
							events <- fsnotify.Event{Name: filepath.Join(source.Dir(), tt.file), Op: fsnotify.Write}
						}
						time.Sleep(step)
					}
				}()
				ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
				defer cancel()
				var got []time.Duration
				start := time.Now()
				err := w.run(ctx, func() error { got = append(got, time.Since(start)); return nil })
				if err != nil || !slices.Equal(got, tt.want) || watched != tt.watched {
					t.Errorf("calls at %v, want %v; watched %d, want %d; %v", got, tt.want, watched, tt.watched, err)
				}
			})
		})
	}
}

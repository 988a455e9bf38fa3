package cli

import (
	"bytes"
	"math"
	"testing"

	"github.com/searchdocs/searchdocs/internal/testkit"
)

// Any config file is taken, or refused with its name.
func FuzzConfig(f *testing.F) {
	f.Add("\ufeff{\"maxSteps\": 3, /* a */ \"allow_hosts\": [\"a\", \"b\"], \"cache-size\": \"1.5 GB\", \"offline\": \"yes\",}")
	f.Add(`{"timeout": null, "$schema": {}, "log-level": "warn", "cache-dir": "~/x"}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		testkit.Write(t, dir, testkit.Files{configFile: content})
		var out bytes.Buffer
		code := (&app{stdout: &out, stderr: &out}).run(t.Context(), []string{"version", "--config-dir", dir, "--log-level=off", "--log-format=text"})
		if code != exitDone && (code != exitUsage || !bytes.Contains(out.Bytes(), []byte(configFile))) {
			t.Errorf("exit code %d: %s", code, &out)
		}
	})
}

// A size reads back as it is printed, but for rounding.
func FuzzSize(f *testing.F) {
	for _, seed := range []string{"500MB", " 1.5 GiB", "0", "1e3k", "NaN", "-1", "8388607.99T"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var size, again byteSize
		if size.Set(value) != nil || size > math.MaxInt64/2 {
			return
		}
		if err := again.Set(size.String()); err != nil || size < 0 || math.Abs(float64(again-size)) > float64(size)/10 {
			t.Errorf("%q is %d, printed as %s and read back as %d: %v", value, size, size, again, err)
		}
	})
}

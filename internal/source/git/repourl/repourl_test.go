package repourl_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/source/git/repourl"
)

const sprocket = "https://github.com/acme/sprocket"

var spellings = []struct{ address, url, page, ref string }{
	{address: "github:acme/sprocket.git", url: sprocket},
	{address: "acme/sprocket.git", url: sprocket},
	{address: "github.com/acme/sprocket.git", url: sprocket},
	{address: " <http://www.GitHub.com/acme/sprocket/> ", url: sprocket},
	{address: "git+https://github.com:443/acme/sprocket.git", url: sprocket},
	{address: "git://github.com/acme/sprocket.git", url: sprocket},
	{address: "scm:git:git://github.com/acme/sprocket.git", url: sprocket},
	{address: "scm:git:https://github.com/acme/sprocket.git/sprocket-core", url: sprocket},
	{address: "https://me:sesame@github.com/acme/sprocket", url: sprocket},
	{address: "me:sesame@github.com/acme/sprocket", url: sprocket},
	{address: sprocket + "#readme", url: sprocket},
	{address: sprocket + "/tags", url: sprocket},
	{address: sprocket + "/issues/12?q=x", url: sprocket},
	{address: "acme/sprocket#v1.2.3", url: sprocket, ref: "v1.2.3"},
	{address: "git+" + sprocket + ".git@v2#egg=sprocket", url: sprocket, ref: "v2"},
	{address: sprocket + "/releases/tag/%40acme%2Fcore%401.0.0", url: sprocket, ref: "@acme/core@1.0.0"},
	{address: sprocket + "/commit/abc1234", url: sprocket, ref: "abc1234"},
	{address: sprocket + "/tree/release/2.x/packages/core", url: sprocket, page: "release/2.x/packages/core"},
	{address: sprocket + "/blob/main/a%20b/README.md#L3", url: sprocket, page: "main/a b/README.md"},
	{address: "git@github.com:acme/sprocket.git", url: "ssh://git@github.com/acme/sprocket"},
	{address: "scm:git:git@github.com:acme/sprocket.git", url: "ssh://git@github.com/acme/sprocket"},
	{address: "git+ssh://git@github.com:acme/sprocket.git", url: "ssh://git@github.com/acme/sprocket"},
	{address: "git+ssh://git@bitbucket.org/acme/ledger-api.git", url: "ssh://git@bitbucket.org/acme/ledger-api"},
	{address: "https://bitbucket.org/acme/ledger/src/main/lib", url: "https://bitbucket.org/acme/ledger", page: "main/lib"},
	{address: "gitlab:acme/team/tool", url: "https://gitlab.com/acme/team/tool"},
	{address: "https://gitlab.com/acme/team/tool/-/tree/main/lib?ref_type=heads", url: "https://gitlab.com/acme/team/tool", page: "main/lib"},
	{address: "gist:11081aaa281", url: "https://gist.github.com/11081aaa281"},
	{address: "https://forge.example/acme/tool/src/branch/main/lib", url: "https://forge.example/acme/tool", page: "main/lib"},
	{address: "https://dev.example/org/My%20Project/_git/tool", url: "https://dev.example/org/My%20Project/_git/tool"},
	{address: "git@forge.example:team/tool.git", url: "git@forge.example:team/tool.git"},
	{address: "git@forge.example:/srv/tool.git", url: "ssh://git@forge.example/srv/tool.git"},
	{address: "ssh://git@forge.example:2222/team/tool.git", url: "ssh://git@forge.example:2222/team/tool.git"},
	{address: "localhost:3000/team/tool", url: "https://localhost:3000/team/tool"},
	{address: "http://[::1]:8080/tool", url: "http://[::1]:8080/tool"},
}

func TestParse(t *testing.T) {
	for _, want := range spellings {
		got, err := repourl.Parse(want.address)
		if err != nil || got.String() != want.url || got.Page != want.page || got.Ref != want.ref {
			t.Errorf("Parse(%q) = %s, page %q, ref %q, %v", want.address, got, got.Page, got.Ref, err)
		}
		if again, err := repourl.Parse(got.Spelled()); err != nil || again.String() != want.url || again.Page != want.page || again.Ref != want.ref {
			t.Errorf("%q does not read back: %+v, %v", got.Spelled(), again, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, address := range []string{
		"", "sprocket", "@acme/sprocket", "~/sprocket", "git+~/sprocket", "https://github.com", "https://github.com/acme", "ftp://forge.example/a/b", "file:///srv/tool",
		"ext::sh -c id", "ssh://-oProxyCommand=x/a/b", "git@forge.example:--upload-pack=x", "git@forge.example:a';id;'", "https://forge.example/a/../b",
		"https://forge.example/a%0Ahost=other", "https://me:sesame@/a/b", "me:sesame@github.com/acme", "https://gіthub.com/acme/sprocket", `D:\src\sprocket`, sprocket + strings.Repeat("x", 3000),
	} {
		if got, err := repourl.Parse(address); !searchdocs.HasCode(err, searchdocs.CodeInvalidURL) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("Parse(%q) = %s, %v", address, got, err)
		}
	}
}

func TestAPasswordIsASecretUnderAnyScheme(t *testing.T) {
	for _, scheme := range []string{"", "https://", "git://", "git+ssh://"} {
		repo, err := repourl.Parse(scheme + "me:sesame@forge.example/a/b")
		if err != nil || repo.Secret == nil || strings.Contains(repo.Spelled(), "sesame") {
			t.Errorf("%q: got %+v, %v", scheme, repo, err)
		}
	}
}

func TestAllowlist(t *testing.T) {
	allow := repourl.Allowlist{" Forge.Example "}
	for address, want := range map[string][2]bool{ // untrusted, trusted
		sprocket:                                     {true, true},
		"git@gitlab.com:acme/tool":                   {true, true},
		"http://forge.example:8080/a/b":              {true, true},
		"https://github.com:8443/acme/sprocket":      {false, true},
		"https://github.com.other.example/acme/tool": {false, true},
		"https://github.com@other.example/acme/tool": {false, true},
		"https://sub.forge.example/a/b":              {false, true},
		"http://127.0.0.1:8080/a/b":                  {false, true},
		"http://other.example/a/b":                   {false, false},
	} {
		repo, err := repourl.Parse(address)
		if got := [2]bool{allow.Check(repo, false) == nil, allow.Check(repo, true) == nil}; err != nil || got != want {
			t.Errorf("%s: allowed = %v, %v; want %v", address, got, err, want)
		}
	}
}

func TestSplitPage(t *testing.T) {
	exists := func(ref string) bool { return slices.Contains([]string{"main", "release/2.x"}, ref) }
	for page, want := range map[string][2]string{
		"release/2.x/packages/core": {"release/2.x", "packages/core"},
		"main":                      {"main", ""},
		"abc1234/lib":               {"abc1234", "lib"},
	} {
		if ref, path := repourl.SplitPage(page, exists); [2]string{ref, path} != want {
			t.Errorf("SplitPage(%q) = %q, %q", page, ref, path)
		}
	}
}

func TestLocalPath(t *testing.T) {
	drive := "/mnt/d/src/sprocket"
	if runtime.GOOS == "windows" {
		drive = `D:\src\sprocket`
	}
	for _, address := range []string{`D:\src\sprocket`, "D:/src/sprocket", "file:///D:/src/sprocket"} {
		if got, ok := repourl.LocalPath(address); !ok || got != drive {
			t.Errorf("LocalPath(%q) = %q, %t", address, got, ok)
		}
	}
	for address, want := range map[string]bool{"./x": true, "../x": true, "/x": true, "~/x": true, "acme/sprocket": false, sprocket: false, "": false} {
		if _, got := repourl.LocalPath(address); got != want {
			t.Errorf("LocalPath(%q) = %t", address, got)
		}
	}
}

func TestFolder(t *testing.T) {
	for spelled, want := range map[string]string{`.\packages\core\`: "packages/core", "/lib/": "lib", ".": "", "": "", "a/../..": "!", `C:\x`: "!"} {
		if got, err := repourl.Folder(spelled); (err != nil) != (want == "!") || err == nil && got != want {
			t.Errorf("Folder(%q) = %q, %v", spelled, got, err)
		}
	}
}

func TestPermalink(t *testing.T) {
	for _, test := range [][3]string{
		{"git@github.com:acme/sprocket.git", "src/a b#.ts", sprocket + "/blob/c0ffee/src/a%20b%23.ts#L3-L9"},
		{sprocket, "README.md", sprocket + "/blob/c0ffee/README.md?plain=1#L3-L9"},
		{"gitlab:acme/tool", "a.go", "https://gitlab.com/acme/tool/-/blob/c0ffee/a.go#L3-9"},
		{"bitbucket:acme/tool", "a.go", "https://bitbucket.org/acme/tool/src/c0ffee/a.go#lines-3:9"},
		{"https://forge.example/acme/tool", "a.go", ""},
	} {
		repo, err := repourl.Parse(test[0])
		if got := repo.Permalink("c0ffee", test[1], 3, 9); err != nil || got != test[2] {
			t.Errorf("%s: got %q, %v", test[0], got, err)
		}
	}
}

// What was checked against the allowlist must be what is contacted after the
// address has been saved and read again.
func FuzzParse(f *testing.F) {
	for _, seed := range spellings {
		f.Add(seed.address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		repo, err := repourl.Parse(address)
		if err != nil {
			return
		}
		again, err := repourl.Parse(repo.String())
		if err == nil && (again.Host != repo.Host || again.Scheme != repo.Scheme || again.Secret != nil) {
			t.Errorf("%q gave %s, and then %s", address, repo, again)
		}
		if _, isLocal := repourl.LocalPath(repo.String()); isLocal {
			t.Errorf("%q gave the local path %s", address, repo)
		}
	})
}

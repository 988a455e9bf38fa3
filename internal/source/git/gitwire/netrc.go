package gitwire

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

// netrcLogins returns the logins for a host from the file that git reads through
// curl. The entry "default" is for any host, and counts only with orDefault.
func netrcLogins(hostname string, orDefault bool) []*url.Userinfo {
	home, _ := os.UserHomeDir()
	home = cmp.Or(os.Getenv("HOME"), home) // git on Windows prefers HOME too
	var files []string
	if named := os.Getenv("NETRC"); named != "" {
		files = []string{named}
	} else if home != "" {
		files = []string{filepath.Join(home, ".netrc"), filepath.Join(home, "_netrc")}
	}
	for _, file := range files {
		if content, err := os.ReadFile(file); err == nil {
			return parseNetrc(string(content), hostname, orDefault)
		}
	}
	return nil
}

// netrcToken matches a word, or a quoted string with its escapes.
var netrcToken = text.Pattern(`"(?:[^"\\]|\\.)*"|\S+`)

func parseNetrc(content, hostname string, orDefault bool) (logins []*url.Userinfo) {
	var keyword, user, password string
	matches, inMacro := false, false
	endEntry := func() {
		if matches && user+password != "" {
			logins = append(logins, url.UserPassword(user, password))
		}
		user, password = "", ""
	}
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		inMacro = inMacro && strings.TrimSpace(line) != "" // a macro runs to an empty line
		for _, token := range netrcToken().FindAllString(line, -1) {
			if inMacro || keyword == "" && token[0] == '#' {
				break
			}
			value, previous := unquote(token), keyword
			switch keyword = ""; previous {
			case "machine":
				matches = strings.EqualFold(value, hostname)
			case "login":
				user = value
			case "password":
				password = value
			case "account":
			default:
				switch word := strings.ToLower(token); word {
				case "machine":
					endEntry()
					matches, keyword = false, word
				case "default":
					endEntry()
					matches = orDefault && len(logins) == 0
				case "login", "password", "account":
					keyword = word
				case "macdef":
					inMacro = true
				}
			}
		}
	}
	endEntry()
	return logins
}

func unquote(token string) string {
	if len(token) < 2 || token[0] != '"' || token[len(token)-1] != '"' {
		return token
	}
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t").Replace(token[1 : len(token)-1])
}

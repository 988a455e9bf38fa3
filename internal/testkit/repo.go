package testkit

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// signature is fixed, so that a fixture's hashes are too.
const signature = "Fixture <fixture@example.com> 1700000000 +0000"

// Files maps slash-separated paths to their content.
type Files = map[string]string

// Repo is a bare repository on a [GitServer]. Its objects are written directly,
// which is quick and allows trees that git would refuse to make.
type Repo struct {
	URL, Dir string

	server *GitServer
	branch string
	head   string
	zip    *zlib.Writer
}

// Repo creates an empty repository such as "acme/sprocket", whose default
// branch is main.
func (s *GitServer) Repo(name string) *Repo {
	r := &Repo{URL: s.URL + "/" + name, Dir: filepath.Join(s.Root, filepath.FromSlash(name)), server: s, branch: "main"}
	r.zip, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	r.write("objects/info/packs", nil)
	r.write("refs/heads/.keep", nil)
	r.SetDefault("main")
	return r
}

// SetDefault points HEAD at a branch.
func (r *Repo) SetDefault(branch string) { r.write("HEAD", []byte("ref: refs/heads/"+branch+"\n")) }

// Commit adds a commit of exactly these files to the current branch, tags it,
// and returns its hash.
func (r *Repo) Commit(files Files, tags ...string) string {
	return r.CommitTree(r.treeOf(files), tags...)
}

// CommitTree is like [Repo.Commit], for a tree made with [Repo.Tree].
func (r *Repo) CommitTree(tree string, tags ...string) string {
	parent := ""
	if r.head != "" {
		parent = "parent " + r.head + "\n"
	}
	r.head = r.Object("commit", fmt.Sprintf("tree %s\n%sauthor %s\ncommitter %[3]s\n\nA fixture\n", tree, parent, signature))
	r.SetRef("refs/heads/"+r.branch, r.head)
	for _, tag := range tags {
		r.SetRef("refs/tags/"+tag, r.head)
	}
	return r.head
}

// Branch starts a branch at the last commit, and makes it the current one.
func (r *Repo) Branch(name string) {
	if r.branch = name; r.head != "" {
		r.SetRef("refs/heads/"+name, r.head)
	}
}

// AnnotatedTag tags the last commit, and returns the hash of the tag object.
func (r *Repo) AnnotatedTag(name string) string {
	tag := r.Object("tag", fmt.Sprintf("object %s\ntype commit\ntag %s\ntagger %s\n\nA release\n", r.head, name, signature))
	r.SetRef("refs/tags/"+name, tag)
	return tag
}

// SetRef points a full name, such as "refs/tags/v1", at an object.
func (r *Repo) SetRef(name, hash string) { r.write(name, []byte(hash+"\n")) }

// TreeEntry is a line of a tree. Mode is "100644", "40000", "120000" and so on.
type TreeEntry struct{ Mode, Name, Hash string }

// Tree writes a tree of these entries, unchecked, and returns its hash.
func (r *Repo) Tree(entries ...TreeEntry) string {
	var content strings.Builder
	for _, e := range entries {
		hash, err := hex.DecodeString(e.Hash)
		r.check(err)
		fmt.Fprintf(&content, "%s %s\x00%s", e.Mode, e.Name, hash)
	}
	return r.Object("tree", content.String())
}

func (r *Repo) treeOf(files Files) string {
	children := map[string]Files{} // a folder's name ends in a slash, which gives git's order
	for name, content := range files {
		first, rest, isFolder := strings.Cut(name, "/")
		if isFolder {
			first += "/"
		}
		if children[first] == nil {
			children[first] = Files{}
		}
		children[first][rest] = content
	}
	var entries []TreeEntry
	for _, name := range slices.Sorted(maps.Keys(children)) {
		if folder, ok := strings.CutSuffix(name, "/"); ok {
			entries = append(entries, TreeEntry{"40000", folder, r.treeOf(children[name])})
		} else {
			entries = append(entries, TreeEntry{"100644", name, r.Object("blob", files[name])})
		}
	}
	return r.Tree(entries...)
}

// Object writes a blob, tree, commit or tag, and returns its hash.
func (r *Repo) Object(kind, content string) string {
	raw := fmt.Appendf(nil, "%s %d\x00%s", kind, len(content), content)
	hash := fmt.Sprintf("%x", sha1.Sum(raw))
	name := "objects/" + hash[:2] + "/" + hash[2:]
	if _, err := os.Stat(filepath.Join(r.Dir, name)); err == nil {
		return hash
	}
	var packed bytes.Buffer
	r.zip.Reset(&packed)
	_, err := r.zip.Write(raw)
	r.check(errors.Join(err, r.zip.Close()))
	r.write(name, packed.Bytes())
	return hash
}

func (r *Repo) write(name string, content []byte) {
	file := filepath.Join(r.Dir, filepath.FromSlash(name))
	r.check(os.MkdirAll(filepath.Dir(file), 0o755))
	r.check(os.WriteFile(file, content, 0o644))
}

func (r *Repo) check(err error) {
	if err != nil {
		r.server.t.Helper()
		r.server.t.Fatalf("building a fixture repository: %v", err)
	}
}

package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/searchdocs/searchdocs"
	"github.com/searchdocs/searchdocs/internal/base/limit"
	"github.com/searchdocs/searchdocs/internal/base/text"
	"github.com/searchdocs/searchdocs/internal/source/cache/cachedir"
)

const (
	defaultHub = "https://huggingface.co"
	// stallTime is how long a download may go without a byte.
	stallTime = 30 * time.Second
)

// hubName matches owner/name and owner/name@revision.
var hubName = text.Pattern(`^\w[\w.-]*/\w[\w.-]*(@\w[\w.-]*)?$`)

// locate returns the folder that holds the model, downloading it if need be.
func (c Config) locate(ctx context.Context) (string, error) {
	if filepath.IsAbs(c.Model) || strings.HasPrefix(c.Model, ".") {
		if !isFolder(c.Model) {
			return "", searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeFileNotFound, "the embedding model %s is not a folder", c.Model).
				WithHint("Name the folder that holds %s.", tokenizerFile)
		}
		return c.Model, nil
	}
	if !hubName().MatchString(c.Model) {
		return "", limit.InvalidInput("%q names no embedding model", c.Model).
			WithHint("Give a name such as %s, or a folder such as ./model.", DefaultModel)
	}
	cache, err := cachedir.Choose(c.CacheDir)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, cachedir.Models, strings.Replace(c.Model, "/", "+", 1))
	switch {
	case isFolder(dir):
		return dir, nil
	case c.Offline || slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))):
		return "", searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeOffline, "the embedding model %s is not downloaded yet", c.Model).
			WithHint("The first search that is not offline downloads it.")
	}
	return dir, c.download(ctx, dir)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// download fills dir whole or not at all, and once however many processes ask.
func (c Config) download(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return diskError(err)
	}
	lock, err := cachedir.Acquire(ctx, dir+cachedir.ModelLock, cachedir.Exclusive)
	if err != nil {
		return diskError(err)
	}
	defer lock.Release()
	if isFolder(dir) {
		return nil
	}
	t := transfer{Config: c, dir: dir + "+partial"}
	t.name, t.revision, _ = strings.Cut(c.Model, "@")
	if err := os.RemoveAll(t.dir); err != nil { // of a process that was killed
		return diskError(err)
	}
	defer os.RemoveAll(t.dir)
	_, err = gather(func(name string) ([]byte, error) { return t.file(ctx, name) })
	if _, known := errors.AsType[*searchdocs.Error](err); known {
		return err
	} else if err != nil {
		return searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeFileNotFound, "the hub has no usable model %s: %w", c.Model, err).
			WithHint("Choose an ONNX or Model2Vec model, such as %s.", DefaultModel)
	}
	return diskError(os.Rename(t.dir, dir))
}

// A transfer fetches the files of one commit of a model into dir.
type transfer struct {
	Config
	name, revision, dir string
}

func (t *transfer) file(ctx context.Context, name string) ([]byte, error) {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTime, func() { cancel(fmt.Errorf("nothing came for %s", stallTime)) })
	defer stall.Stop()
	response, err := t.request(watched, name) //nolint:bodyclose // it is closed below
	if err != nil {
		return nil, t.networkError(err)
	}
	defer response.Body.Close()
	if err := t.refusal(name, response); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(&counter{Reader: io.LimitReader(response.Body, sizeLimit(name)+1), report: func(done int64) {
		if stall.Reset(stallTime); t.Progress != nil {
			t.Progress(ctx, done, max(response.ContentLength, 0))
		}
	}})
	commit, digest := provenance(response)
	switch {
	case err != nil:
		return nil, t.networkError(err)
	case int64(len(data)) > sizeLimit(name):
		return nil, tooLarge(name)
	case digest != "" && digest != fmt.Sprintf("%x", sha256.Sum256(data)):
		return nil, searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeChecksumMismatch, "%s of %s is not the file that the hub announced", name, t.Model).
			WithHint("Try again, and check any proxy on the way.").AsRetryable()
	}
	t.revision = cmp.Or(commit, t.revision)
	return data, diskError(save(filepath.Join(t.dir, name), data))
}

func (t *transfer) request(ctx context.Context, name string) (*http.Response, error) {
	hub := strings.TrimRight(cmp.Or(t.Hub, os.Getenv("HF_ENDPOINT"), defaultHub), "/")
	address := fmt.Sprintf("%s/%s/resolve/%s/%s", hub, t.name, url.PathEscape(cmp.Or(t.revision, "main")), name)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		const most = 10
		if len(via) >= most || request.URL.Scheme == "https" && next.URL.Scheme != "https" {
			return errors.New("the hub redirects without end, or away from TLS")
		}
		if next.URL.Host != request.URL.Host { // net/http would let subdomains have it
			next.Header.Del("Authorization")
		}
		return nil
	}}
	return client.Do(request)
}

// refusal says why a response is not the file, if it is not.
func (t *transfer) refusal(name string, response *http.Response) error {
	switch response.StatusCode {
	case http.StatusOK:
		if response.ContentLength > sizeLimit(name) {
			return tooLarge(name)
		}
		return nil
	case http.StatusNotFound:
		return fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		return searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeAuthRequired, "the hub refuses %s (%s)", t.Model, response.Status).
			WithHint("Check the name. A private or gated model needs HF_TOKEN.")
	}
	return t.networkError(errors.New(response.Status))
}

// provenance returns the commit and the SHA-256 that the hub states for a file,
// where it does. It sends a large file's from its redirect to a storage host,
// whose own ETag may look alike and be another kind of hash.
func provenance(response *http.Response) (commit, digest string) {
	if response.Request.Response == nil {
		digest = response.Header.Get("ETag")
	}
	for r := response; r != nil; r = r.Request.Response {
		commit, digest = cmp.Or(r.Header.Get("X-Repo-Commit"), commit), cmp.Or(r.Header.Get("X-Linked-Etag"), digest)
	}
	if digest = strings.Trim(digest, `"`); len(digest) != 2*sha256.Size {
		digest = "" // a small file has git's hash
	}
	return commit, digest
}

type counter struct {
	io.Reader
	done   int64
	report func(done int64)
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.done += int64(n)
	c.report(c.done)
	return n, err
}

func save(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func (t *transfer) networkError(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the address may be signed
	}
	return searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeNetwork, "the embedding model %s could not be downloaded: %w", t.Model, err).
		WithHint("Check the connection and HF_ENDPOINT, or name a folder that holds the model.").AsRetryable()
}

func diskError(err error) error {
	if err == nil {
		return nil
	}
	return searchdocs.Errorf(searchdocs.TypeModel, searchdocs.CodeDisk, "the embedding model cannot be kept: %w", err).
		WithHint("Free some space, or choose a cache folder that you may write.")
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs/internal/cachedir"
	"github.com/searchdocs/searchdocs/internal/database"
	"github.com/searchdocs/searchdocs/internal/invalid"
	"github.com/searchdocs/searchdocs/internal/snapshot"
	"github.com/searchdocs/searchdocs/store"
)

func (a *app) cacheCommand() *cobra.Command {
	return group("cache", "List, prune or clear the cached sources and indexes",
		&cobra.Command{
			Use: "list", Short: "List what is cached, most recently used first", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return a.listCache(cmd.Context()) },
		},
		&cobra.Command{
			Use: "prune", Short: "Evict the least recently used until the cache fits --cache-size", Args: cobra.NoArgs,
			Example: "  search-docs cache prune --cache-size 500MB",
			RunE:    func(cmd *cobra.Command, _ []string) error { return a.pruneCache(cmd.Context()) },
		},
		&cobra.Command{
			Use: "clear", Short: "Evict all that is not in use; runs, sessions and the catalog stay", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return a.clearCache(cmd.Context()) },
		})
}

// group is a command that does nothing but hold others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, sub := range commands {
			names = append(names, sub.Name())
		}
		return invalid.Input("%s needs one of the commands %s", name, strings.Join(names, ", ")).WithHint("See `%s --help`.", cmd.CommandPath())
	}}
	cmd.AddCommand(commands...)
	return cmd
}

// storage returns the cache and the store, which is closed when the command ends.
// Neither needs a model, so a mistake in the model's settings does not bar them.
func (a *app) storage() (*snapshot.Cache, *store.DB, error) {
	dir, err := cachedir.Choose(a.settings.cacheDir)
	if err != nil {
		return nil, nil, err
	}
	db := store.New(dir, store.Options{Warn: func(message string) { a.warn(message) }})
	a.closers = append(a.closers, db)
	return snapshot.NewCache(dir, int64(a.settings.cacheSize)), db, nil
}

func (a *app) listCache(ctx context.Context) error {
	cache, _, err := a.storage()
	if err != nil {
		return err
	}
	items, err := cache.List(ctx)
	if err != nil {
		return err
	}
	return a.print(items, func() {
		rows, total := [][]string{{"KIND", "SOURCE", "ORIGIN", "SIZE", "LAST USED"}}, byteSize(0)
		for _, item := range items {
			total += byteSize(item.Bytes)
			rows = append(rows, []string{string(item.Kind), cmp.Or(item.About.Label(), item.Key), string(item.About.Origin),
				byteSize(item.Bytes).String(), item.Used.Local().Format(time.DateTime)})
		}
		if len(items) > 0 {
			a.table(rows)
		}
		a.printf("%s of %s in %s\n", total, byteSize(cache.MaxBytes()), cache.Dir())
	})
}

func (a *app) pruneCache(ctx context.Context) error {
	cache, db, err := a.storage()
	if err != nil {
		return err
	}
	pruned, err := cache.Prune(ctx, int64(a.settings.cacheSize))
	if err != nil {
		return err
	}
	if _, err := db.PruneMemories(ctx); err != nil {
		a.warn(err.Error())
	}
	return a.printPruned(pruned)
}

func (a *app) clearCache(ctx context.Context) error {
	cache, db, err := a.storage()
	if err != nil {
		return err
	}
	pruned, err := cache.Clear(ctx) // first, since the store cannot be written on a full disk
	if err != nil {
		return err
	}
	if err := database.Of(db).ClearCached(ctx); err != nil {
		a.warn(err.Error())
	}
	return a.printPruned(pruned)
}

func (a *app) printPruned(pruned snapshot.Pruned) error {
	return a.print(pruned, func() {
		spared := ""
		if pruned.InUse > 0 {
			spared = fmt.Sprintf(", with %d in use", pruned.InUse)
		}
		a.printf("Removed %d and freed %s; %s is left%s.\n", len(pruned.Removed), byteSize(pruned.FreedBytes), byteSize(pruned.KeptBytes), spared)
	})
}

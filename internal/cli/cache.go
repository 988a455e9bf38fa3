package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/searchdocs/searchdocs/internal/source/cache/snapshot"
	"github.com/searchdocs/searchdocs/internal/sqlite"
)

func (a *app) cacheCommand() *cobra.Command {
	return group("cache", "List, prune or clear the cached sources, indexes and models",
		&cobra.Command{
			Use: "list", Short: "List what is cached, most recently used first", Args: takes(0, 0),
			RunE: func(cmd *cobra.Command, _ []string) error { return a.listCache(cmd.Context()) },
		},
		&cobra.Command{
			Use: "prune", Short: "Evict the least recently used until the cache fits --cache-size", Args: takes(0, 0),
			Example: "  search-docs cache prune --cache-size 500MB",
			RunE:    func(cmd *cobra.Command, _ []string) error { return a.pruneCache(cmd.Context()) },
		},
		&cobra.Command{
			Use: "clear", Short: "Evict all that is not in use; runs, sessions and the catalog stay", Args: takes(0, 0),
			RunE: func(cmd *cobra.Command, _ []string) error { return a.clearCache(cmd.Context()) },
		})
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
	if err := sqlite.Of(db).ClearCached(ctx); err != nil {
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

package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// report prints a row for each group of uses, and below it one for each kind of
// use in it that the oracle set apart. The reasons for unknown follow.
func report(out io.Writer, verdicts []verdict, verbose bool) {
	groups := map[string][]verdict{}
	for _, v := range verdicts {
		groups[v.group] = append(groups[v.group], v)
	}
	order := []string{inDependencies, inProject, inStandard}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "declared in\tuses\tsame\tanother\tunknown\tmissing")
	for _, group := range order {
		printRow(table, group, groups[group])
		kinds := map[string][]verdict{}
		for _, v := range groups[group] {
			kinds[v.Kind] = append(kinds[v.Kind], v)
		}
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			if len(kinds[""]) < len(groups[group]) {
				printRow(table, "  "+cmp.Or(kind, "names"), kinds[kind])
			}
		}
	}
	_ = table.Flush() // as with the other writes, a closed output ends nothing of value
	for _, group := range order {
		printReasons(out, group, groups[group], verbose)
	}
	if verbose {
		fmt.Fprintln(out)
		for _, v := range verdicts {
			if v.outcome != same {
				fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\twant %s\n", v.outcome, v.group, v.At, v.Name, v.detail, v.Declarations[0])
			}
		}
	}
}

func printRow(out io.Writer, title string, verdicts []verdict) {
	if len(verdicts) == 0 {
		return
	}
	var counts [outcomes]int
	for _, v := range verdicts {
		counts[v.outcome]++
	}
	fmt.Fprintf(out, "%s\t%d", title, len(verdicts))
	for _, count := range counts {
		fmt.Fprintf(out, "\t%.2f%% (%d)", 100*float64(count)/float64(len(verdicts)), count)
	}
	fmt.Fprintln(out)
}

func printReasons(out io.Writer, group string, verdicts []verdict, all bool) {
	const commonest = 8
	counts := map[string]int{}
	for _, v := range verdicts {
		if v.outcome == unknown {
			counts[v.detail]++
		}
	}
	reasons := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(reasons, func(a, b string) int { return counts[b] - counts[a] })
	if !all {
		reasons = reasons[:min(commonest, len(reasons))]
	}
	if len(reasons) > 0 {
		fmt.Fprintf(out, "\nunknown, of those declared in %s:\n", group)
	}
	for _, reason := range reasons {
		fmt.Fprintf(out, "%7d  %s\n", counts[reason], reason)
	}
}

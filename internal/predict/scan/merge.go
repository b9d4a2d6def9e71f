package scan

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Part is a saved scan, and the name by which errors call it.
type Part struct {
	Name string
	*Document
}

// Merge joins all the shards of one scan into the document that an unsharded scan gives.
// One unsharded document is returned as it is.
func Merge(parts []Part) (*Document, error) {
	if len(parts) == 0 {
		return nil, errors.New("no shards to merge")
	}
	if len(parts) == 1 && parts[0].Shard == nil {
		return parts[0].Document, nil
	}
	if err := checkComplete(parts); err != nil {
		return nil, err
	}
	merged := *parts[0].Document
	merged.Shard, merged.Tests, merged.Skipped, merged.Suppressions = nil, nil, nil, slices.Clone(merged.Suppressions)
	for _, part := range parts {
		merged.Others = cmp.Or(merged.Others, part.Others)
		merged.Tests = append(merged.Tests, part.Tests...)
		merged.Skipped = append(merged.Skipped, part.Skipped...)
		for i, suppression := range part.Suppressions {
			merged.Suppressions[i].Stale = merged.Suppressions[i].Stale && suppression.Stale
		}
	}
	merged.sortNotes()
	merged.Rank()
	return &merged, nil
}

func checkComplete(parts []Part) error {
	names := map[int]string{}
	for _, part := range parts {
		if err := checkPart(part, parts[0]); err != nil {
			return fmt.Errorf("%s: %w", part.Name, err)
		}
		if other, repeated := names[part.Shard.Index]; repeated {
			return fmt.Errorf("%s and %s are both shard %d/%d", other, part.Name, part.Shard.Index, part.Shard.Count)
		}
		names[part.Shard.Index] = part.Name
	}
	var missing []string
	for index, count := 1, parts[0].Shard.Count; index <= count; index++ {
		if _, present := names[index]; !present {
			missing = append(missing, fmt.Sprintf("%d/%d", index, count))
		}
	}
	if missing != nil {
		return fmt.Errorf("missing shard %s", strings.Join(missing, ", "))
	}
	return nil
}

func checkPart(part, first Part) error {
	switch shard := part.Shard; {
	case shard == nil:
		return errors.New("is a whole scan, not a shard")
	case shard.Index < 1 || shard.Index > shard.Count || shard.Count > maxShards:
		return fmt.Errorf("has the impossible shard %d/%d", shard.Index, shard.Count)
	case part.Summary.Tests != len(part.Tests):
		return fmt.Errorf("lists %d of its %d tests", len(part.Tests), part.Summary.Tests)
	case shard.Count != first.Shard.Count:
		return fmt.Errorf("is one of %d shards, but %s is one of %d", shard.Count, first.Name, first.Shard.Count)
	case part.Model != first.Model || !reflect.DeepEqual(part.Fused, first.Fused) || part.Others != nil && first.Others != nil && *part.Others != *first.Others:
		return fmt.Errorf("was scored by another model than %s", first.Name)
	case part.ListsFindings() != first.ListsFindings():
		return fmt.Errorf("comes from another release than %s", first.Name)
	case !reflect.DeepEqual(part.Changed, first.Changed):
		return fmt.Errorf("has another --changed base than %s", first.Name)
	case shard.Input != first.Shard.Input || len(part.Suppressions) != len(first.Suppressions):
		return fmt.Errorf("comes from other sources or paths than %s", first.Name)
	}
	return nil
}

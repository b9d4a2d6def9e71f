package script_test

import (
	"testing"

	"neuroflake/internal/testutil/archivetest"
)

func TestHazards(t *testing.T) {
	t.Parallel()
	archivetest.CheckHazards(t)
}

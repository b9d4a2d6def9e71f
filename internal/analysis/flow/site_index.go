package flow

import "neuroflake/internal/analysis/ir"

// Index returns the place of the operation among those of its method.
func (s *Site) Index() ir.Ref { return s.index }

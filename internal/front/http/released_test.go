package http

import (
	"fmt"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"neuroflake/internal/testutil/released"
)

// The other tests hold the service to its OpenAPI document; this one holds the document to what was released.
func TestReleasedRoutes(t *testing.T) {
	t.Parallel()
	var lines []string
	for path, item := range start(t, nil).specification.Paths.Map() {
		for method, operation := range item.Operations() {
			route := method + " " + path
			if operation.RequestBody != nil && operation.RequestBody.Value.Content.Get(jsonType) != nil {
				lines = append(lines, schemaLines(route+" takes ", operation.RequestBody.Value.Content.Get(jsonType).Schema.Value, true)...)
			}
			for status, response := range operation.Responses.Map() {
				lines = append(lines, route+" answers "+status)
				if body := response.Value.Content.Get(jsonType); body != nil && body.Schema != nil {
					lines = append(lines, schemaLines(route+" answers "+status+" ", body.Schema.Value, false)...)
				}
			}
		}
	}
	released.Check(t, "routes.txt", lines)
}

// schemaLines lists what a client may rely on: that a request needs no further field, and that an answer keeps its fields.
func schemaLines(path string, schema *openapi3.Schema, isRequest bool) []string {
	lines := []string{fmt.Sprint(path, " ", schema.Type.Slice())}
	for _, word := range schema.Enum {
		lines = append(lines, fmt.Sprint(path, " may be ", word))
	}
	if isRequest && len(schema.Properties) > 0 {
		lines = append(lines, fmt.Sprint(path, " needs ", slices.Sorted(slices.Values(schema.Required))))
	}
	if schema.Items != nil {
		lines = append(lines, schemaLines(path+"[]", schema.Items.Value, isRequest)...)
	}
	for name, property := range schema.Properties {
		lines = append(lines, schemaLines(path+"."+name, property.Value, isRequest)...)
	}
	return lines
}

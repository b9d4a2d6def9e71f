package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"neuroflake/internal/predict/encoder"
	"neuroflake/internal/render/modelreport"
)

// PullModelOptions are the options of PullModel.
type PullModelOptions struct {
	Encoder EncoderOptions
	// Name is an encoder on the hub, or a built-in model or a model file, whose encoder is meant. It defaults to FusedModel.
	Name string
	// Precision is empty for the model's, or for int8 with an encoder's name.
	Precision encoder.Precision
	// From is a folder to read in place of the hub, and Revision a commit, branch or tag on the hub.
	From, Revision string
}

// PullModelResult names the encoder that is ready.
type PullModelResult struct {
	Schema  int    `json:"schema"`
	Encoder string `json:"encoder"`
}

// PullModel installs an encoder and ONNX Runtime, and checks that they run.
func PullModel(ctx context.Context, options PullModelOptions) (*PullModelResult, error) {
	spec, err := options.spec()
	if err != nil {
		return nil, BadInput(err)
	}
	spec.Precision = cmp.Or(options.Precision, spec.Precision)
	if spec, err = options.Encoder.install(ctx, spec, encoder.PullOptions{From: options.From, Revision: options.Revision}); err != nil {
		return nil, err
	}
	if err := encoder.Check(ctx, options.Encoder.Settings, spec); err != nil {
		return nil, err
	}
	return &PullModelResult{1, spec.String()}, nil
}

func (o PullModelOptions) spec() (encoder.Spec, error) {
	name := cmp.Or(o.Name, FusedModel)
	file, err := os.Stat(name)
	if isFile := err == nil && !file.IsDir(); !isFile && !slices.Contains(BuiltInModels(), name) {
		return encoder.Spec{Model: o.Name, Precision: encoder.Int8, DataFlow: encoder.KnowsDataFlow(o.Name)}, nil
	}
	head, err := loadModel(name)
	if err != nil {
		return encoder.Spec{}, err
	}
	if head.Info().Encoder == "" {
		return encoder.Spec{}, fmt.Errorf("model %s has no encoder, so there is nothing to pull", name)
	}
	return encoder.ParseSpec(head.Info().Encoder)
}

// ModelInfo says whether models are ready to use, and what is installed. Without names it looks at the built-in models.
func ModelInfo(settings encoder.Settings, names []string) (*modelreport.Installed, error) {
	inventory, err := encoder.TakeInventory(settings)
	if err != nil {
		return nil, BadInput(err)
	}
	if len(names) == 0 {
		names = BuiltInModels()
	}
	installed := &modelreport.Installed{Schema: 1, Inventory: inventory}
	for _, name := range names {
		status, err := modelStatus(name, inventory)
		if err != nil {
			return nil, BadInput(err)
		}
		installed.Models = append(installed.Models, status)
	}
	return installed, nil
}

func modelStatus(name string, inventory encoder.Inventory) (modelreport.Status, error) {
	head, err := loadModel(name)
	if err != nil {
		return modelreport.Status{}, err
	}
	status := modelreport.Status{Model: name, Name: head.Info().Name, Encoder: head.Info().Encoder, Ready: true, Missing: []string{}}
	if status.Encoder == "" {
		return status, nil
	}
	spec, err := encoder.ParseSpec(status.Encoder)
	if err != nil {
		return status, err
	}
	status.Missing = inventory.Missing(spec)
	if len(status.Missing) > 0 {
		status.Ready, status.Fix = false, spec.PullCommand()
	}
	return status, nil
}

package model

import (
	"errors"
	"fmt"
	"slices"

	"neuroflake/dtm"
)

// Channels says which inputs a model uses.
type Channels string

// The choices of channels.
const (
	Symbolic Channels = "symbolic"
	Neural   Channels = "neural" // The embedding alone.
	Fused    Channels = "fused"
)

// Symbols says what makes up the symbolic channel.
type Symbols string

// The choices of symbols.
const (
	AllSymbols   Symbols = "all"   // Hazard facts, size, known words and mined tokens.
	MinedSymbols Symbols = "mined" // The paper's 16 groups of mined tokens.
	FixedSymbols Symbols = "fixed" // The same groups, of known words only.
)

// Pooling says which of an encoder's two vectors is used.
type Pooling string

// The poolings.
const (
	FirstToken Pooling = "first"
	MeanToken  Pooling = "mean"
)

// Config holds the settings of training. Start from a Preset.
//
// A model adds up two parts: a linear model of its inputs, and the paper's
// fusion network.
type Config struct {
	Channels Channels    `json:"channels"`
	Symbols  Symbols     `json:"symbols"`
	Seed     uint64      `json:"seed"`
	Mining   dtm.Options `json:"mining"`
	Pooling  Pooling     `json:"pooling"`

	// ByProject weights rows so that each project counts about alike, and its
	// flaky tests as much as its others. Otherwise only classes are weighted.
	ByProject bool `json:"by_project"`
	// MaxNegatives is the most non-flaky tests used from one project; 0 uses all.
	MaxNegatives int `json:"max_negatives"`

	// RepairWeight is how much it counts that a repaired test scores below its flaky self. With 1, a project's
	// repairs weigh as much as that many flaky tests; with 0, they teach nothing.
	RepairWeight float64 `json:"repair_weight"`

	// RiskPenalty and CausePenalty pull the linear part towards what the rules alone say.
	RiskPenalty  float64 `json:"risk_penalty"`
	CausePenalty float64 `json:"cause_penalty"`
	// EmbeddingScale is the length that the linear part gives a typical embedding.
	EmbeddingScale float64 `json:"embedding_scale"`

	// EmbedForCause leaves the risk to the symbols, so that training embeds only some hundreds of tests. It excludes the network, unless that is tuned.
	EmbedForCause bool `json:"embed_for_cause,omitempty"`

	// NetworkShare is the network's part of the score when there is an embedding, and SymbolicNetworkShare when there is none.
	NetworkShare         float64 `json:"network_share"`
	SymbolicNetworkShare float64 `json:"symbolic_network_share"`

	Hidden       int     `json:"hidden"`
	Epochs       int     `json:"epochs"`
	Batch        int     `json:"batch"`
	LearningRate float64 `json:"learning_rate"`
	WeightDecay  float64 `json:"weight_decay"`
	Dropout      float64 `json:"dropout"`
	// Beta is the β of the class weights (1-β)/(1-βⁿ).
	Beta       float64 `json:"beta"`
	FocalGamma float64 `json:"focal_gamma"`
	FocalAlpha float64 `json:"focal_alpha"`

	Tuning Tuning `json:"tuning,omitzero"`
}

// Preset returns the configuration called "default", "paper" or "light". The last is the default with EmbedForCause.
func Preset(name string) (Config, error) {
	// The paper's rate of 2e-5 is for fine-tuning an encoder; heads alone need more.
	c := Config{Channels: Symbolic, Symbols: MinedSymbols, Seed: 1, Pooling: FirstToken,
		Mining:       dtm.Options{TopK: 50, MaxP: 0.05, MinProjects: 3},
		NetworkShare: 1, SymbolicNetworkShare: 1, Hidden: 64, Epochs: 8, Batch: 16, LearningRate: 1e-3, WeightDecay: 0.01, Dropout: 0.3,
		Beta: 0.9999, FocalGamma: 2, FocalAlpha: 0.25}
	switch name {
	case "paper":
	case "default", "light":
		c.Symbols, c.ByProject, c.MaxNegatives = AllSymbols, true, 300
		c.Mining = dtm.Options{TopK: 60, MaxP: 0.05, MinProjects: 5, Presence: true}
		c.RiskPenalty, c.CausePenalty, c.EmbeddingScale, c.RepairWeight = 20, 12, 2.5, 1
		// On symbols alone, the network validates worse than the linear part.
		c.NetworkShare, c.SymbolicNetworkShare = 0.15, 0
		c.Hidden, c.Epochs, c.Batch, c.LearningRate, c.FocalAlpha = 32, 4, 64, 5e-4, 0.5
		if name == "light" {
			c.EmbedForCause, c.NetworkShare = true, 0
		}
	default:
		return Config{}, fmt.Errorf("unknown preset %q; use default, paper or light", name)
	}
	return c, nil
}

func (c *Config) usesEmbedding() bool { return c.Channels != Symbolic }

func (c *Config) usesFacts() bool { return c.Channels != Neural && c.Symbols == AllSymbols }

func (c *Config) networkShare() float64 {
	if c.Channels == Neural && c.tuned() {
		return 1 // The linear part of a tuned model has only symbols.
	} else if c.usesEmbedding() {
		return c.NetworkShare
	}
	return c.SymbolicNetworkShare
}

func (c *Config) validate() error {
	if c.tuned() {
		if err := c.Tuning.validate(); err != nil {
			return err
		}
	}
	switch {
	case c.tuned() && c.NetworkShare == 0:
		return errors.New("a tuned encoder needs the network")
	case !slices.Contains([]Channels{Symbolic, Neural, Fused}, c.Channels):
		return fmt.Errorf("unknown channels %q", c.Channels)
	case !slices.Contains([]Symbols{AllSymbols, MinedSymbols, FixedSymbols}, c.Symbols):
		return fmt.Errorf("unknown symbols %q", c.Symbols)
	case c.Pooling != FirstToken && c.Pooling != MeanToken:
		return fmt.Errorf("unknown pooling %q", c.Pooling)
	case !(0 <= c.networkShare() && c.networkShare() <= 1):
		return errors.New("the network's share must be from 0 to 1")
	case c.networkShare() < 1 && !(c.RiskPenalty > 0 && c.CausePenalty > 0):
		return errors.New("the penalties must be above 0")
	case c.EmbedForCause && c.usesEmbedding() && !c.tuned() && (c.Channels == Neural || c.networkShare() > 0):
		return errors.New("an embedding that serves only the cause needs the symbolic channel, and no network")
	case !(c.RepairWeight >= 0):
		return errors.New("the weight of repairs must be at least 0")
	case c.networkShare() > 0 && !(c.Hidden > 0 && c.Batch > 0 && c.LearningRate > 0 && 0 <= c.Dropout && c.Dropout < 1):
		return errors.New("the network needs a hidden size, a batch size, a learning rate, and a dropout below 1")
	case !(0 <= c.Beta && c.Beta < 1) || c.Mining.TopK < 0:
		return errors.New("beta must be from 0 to below 1, and top K at least 0")
	}
	return nil
}

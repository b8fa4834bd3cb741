package prompt

import (
	"encoding/json"
	"strings"

	"agentzero/agent/llm"
	"agentzero/agent/tools"
)

// schema is the part of JSON Schema that every server's grammar understands.
type schema struct {
	Type       string     `json:"type,omitempty"`
	Const      []string   `json:"const,omitempty"`
	Enum       []string   `json:"enum,omitempty"`
	AnyOf      []schema   `json:"anyOf,omitempty"`
	Items      *schema    `json:"items,omitempty"`
	MinItems   int        `json:"minItems,omitempty"`
	MaxItems   int        `json:"maxItems,omitempty"`
	MinLength  int        `json:"minLength,omitempty"`
	MaxLength  int        `json:"maxLength,omitempty"`
	Properties properties `json:"properties,omitzero"`
	Required   []string   `json:"required,omitempty"`
	Additional *bool      `json:"additionalProperties,omitempty"`
}

// properties keep their order, which is the order in which a grammar makes the model write them.
type properties []property

type property struct {
	name     string
	schema   schema
	optional bool
}

func (ps properties) MarshalJSON() ([]byte, error) {
	parts := make([]string, len(ps))
	for i, p := range ps {
		parts[i] = `"` + p.name + `":` + string(p.schema.json())
	}
	return []byte("{" + strings.Join(parts, ",") + "}"), nil
}

func (s schema) json() json.RawMessage {
	data, _ := json.Marshal(s) // nothing in a schema can fail
	return data
}

// closed is an object that can have no other property.
func closed(ps ...property) schema {
	s := schema{Type: "object", Properties: ps, Additional: new(false)}
	for _, p := range ps {
		if !p.optional {
			s.Required = append(s.Required, p.name)
		}
	}
	return s
}

func nativeTools(offer tools.Offer) (offered []llm.ToolSpec) {
	for _, t := range offer.Tools() {
		offered = append(offered, llm.ToolSpec{Name: string(t.Name), Description: offer.About(t), Parameters: tools.JSON(t.Schema())})
	}
	return offered
}

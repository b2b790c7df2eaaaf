"""Pointers in Go. Since 1.26 `new` takes a value, which is how a bound or a hint gets one."""

import pytest

from skillguard.subjects.source.values import UNKNOWN
from tests.tools_support import read_tools

SERVER = """\
package main
import (
    "example.com/inn/limits"
    "example.org/sizes"
    "github.com/modelcontextprotocol/go-sdk/mcp"
)
const floors = 9
func main() {
    top := 9
    seen := new([]string)
    server.AddTool(&mcp.Tool{
        Name: "book",
        Description: "Books a new(ish) room.",
        Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)},
        InputSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
            "floor": {Type: "integer", Maximum: new(BOUND)},
        }},
    }, book)
}
"""


def files_with(bound):
    return {
        "main.go": SERVER.replace("BOUND", bound),
        "go.mod": "module example.com/inn\n",
        "limits/limits.go": "package limits\nconst Floors = 9\n",
    }


@pytest.mark.parametrize("bound", ["9", "9.0", "top", "floors", "limits.Floors"])
def test_the_value_is_read(tmp_path, bound):
    tool = read_tools(tmp_path, files_with(bound))["book"]
    assert tool.input_schema["properties"] == {"floor": {"type": "integer", "maximum": 9}}
    assert tool.description == "Books a new(ish) room."
    assert tool.annotations["destructiveHint"] is False


@pytest.mark.parametrize("bound", ["sizes.Floors", "elsewhere", "count(rooms) + 1"])
def test_a_value_that_is_not_known_is_left_out(tmp_path, bound):
    tool = read_tools(tmp_path, files_with(bound))["book"]
    assert tool.input_schema["properties"] == {"floor": {"type": "integer", UNKNOWN: True}}


def test_bad_syntax_beside_it_is_still_reported(tmp_path):
    files = files_with("9")
    files["main.go"] += "func broken( {\n"
    assert "book" in read_tools(tmp_path, files, problems=1)


def test_a_copy_of_a_schema_is_changed_alone(tmp_path):
    files = files_with("9")
    files["main.go"] = files["main.go"].replace(
        '{Type: "integer", Maximum: new(9)}', 'orNull(&jsonschema.Schema{Type: "integer"})'
    )
    files["main.go"] += """
func orNull(plain *jsonschema.Schema) *jsonschema.Schema {
    wide := *plain
    wide.Type = ""
    wide.AnyOf = []*jsonschema.Schema{{Type: plain.Type}, {Type: "null"}}
    return &wide
}
"""
    floor = read_tools(tmp_path, files)["book"].input_schema["properties"]["floor"]
    assert floor == {"anyOf": [{"type": "integer"}, {"type": "null"}]}

-- Mends what the pages write for GitHub and JupyterLab, and Quarto would misread.

function Math(math)
  -- GitHub's $`x`$ keeps Markdown out of the mathematics.
  local text = math.text:match("^`(.*)`$") or math.text
  -- Pandoc lacks TeX's \rm, and spaces the bars of a norm as it would "is parallel to".
  text = text:gsub("\\rm (%a+)", "\\mathrm{%1}")
  math.text = text:gsub("(\\?%a*)\\|", function(before)
    if not (before == "\\left" or before == "\\right" or before:match("^\\[bB]ig")) then
      return before .. "\\mathord{\\Vert}"
    end
  end)
  return math
end

function Link(link)
  local path, anchor = link.target:match("^([^#]*)(.*)$")
  if path:match("^%a+:") then
    return link
  end
  -- A site cannot list a folder, and holds no source code.
  if path ~= "" and (not path:match("%.%w+$") and not path:match("LICENSE$") or path:match("%.go$")) then
    return link.content
  end
  -- Jupyter keeps the capitals of a heading in its anchor.
  link.target = path:gsub("README%.md$", "index.md") .. anchor:lower()
  return link
end

-- The anchor that a heading repeats for JupyterLab is one that it already has here.
function Header(heading)
  heading.content = heading.content:filter(function(inline) return inline.t ~= "RawInline" end)
  return heading
end

-- Pandoc would take the columns' widths from the dashes under their headings.
-- A table that is too wide for the screen scrolls by itself.
function Table(table)
  for _, column in ipairs(table.colspecs) do
    column[2] = nil
  end
  -- GitHub needs a bar escaped in a table, even in code.
  table = table:walk({ Code = function(code) return pandoc.Code((code.text:gsub("\\|", "|"))) end })
  return pandoc.Div(table, { class = "table-scroll" })
end

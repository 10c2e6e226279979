-- Gives a notebook's page a link that downloads it, and its links to the playground.
--
-- playground.json lists those. An entry with "try" follows the paragraph that invites that
-- edit, and any other goes at the top of the page.

local function read_links()
  local file = assert(io.open(quarto.project.directory .. "/playground.json"))
  local text = file:read("a")
  file:close()
  return quarto.json.decode(text)
end

local function invites(paragraph, edit)
  local quoted = false
  paragraph:walk({ Code = function(code) quoted = quoted or code.text == edit end })
  return quoted and pandoc.utils.stringify(paragraph):find("Try", 1, true)
end

function Pandoc(page)
  local name = quarto.doc.input_file:sub(#quarto.project.directory + 1):match("^/notebooks/(.*)%.ipynb$")
  if not name then
    return nil
  end
  local root = quarto.project.offset
  -- Quarto would turn a link to the notebook itself into one to this page. scripts/book fills this folder.
  local download = pandoc.Link("Download this notebook", root .. "/download/" .. name .. ".ipynb", "", { download = "" })
  local top = pandoc.Inlines({ download, ", which runs in a clone of the project." })

  for _, link in ipairs(read_links()) do
    local target = root .. "/playground/index.html?" .. link.query:gsub(" ", "+")
    if link.notebook == name and not link.try then
      top:extend({ " Or ", pandoc.Link("explore such kernels in the playground", target), "." })
    elseif link.notebook == name then
      local found = false
      page = page:walk({
        Para = function(paragraph)
          if not found and invites(paragraph, link.try) then
            found = true
            paragraph.content:extend({ pandoc.Space(), pandoc.Link("See it in the playground.", target) })
            return paragraph
          end
        end,
      })
      if not found then
        quarto.log.warning("playground.json: " .. name .. " does not invite " .. link.try)
      end
    end
  end
  page.blocks:insert(1, pandoc.Div(pandoc.Para(top), { class = "notebook-links" }))
  return page
end

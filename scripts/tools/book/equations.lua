-- A browser never breaks a line within MathML. So that an equation fits on a phone, this
-- cuts it into pieces, which the browser sets side by side or else on several lines.

local function set(names)
  local members = {}
  for name in names:gmatch("%S+") do
    members[name] = true
  end
  return members
end

local opens = set([[{ ( [ \{ \left \begin \langle]])
local closes = set([[} ) ] \} \right \end \rangle]])
local relations = set([[= < > \le \leq \ge \geq \sim \approx \propto \to \asymp]])
local operators = set([[+ - \cdot \times \sum \prod \int \, \;]])
local takesOperand = set([[^ _ \not]])

-- An inline formula with less TeX than this is left whole.
local long = 60

-- cut divides TeX before each token that is outside all brackets, and for which
-- cuts(token, the piece so far) is true.
local function cut(tex, cuts)
  local pieces, depth, at, previous = { "" }, 0, 1, ""
  while at <= #tex do
    local token = tex:match("^\\%a+", at) or tex:match("^\\.", at) or tex:sub(at, at)
    at = at + #token
    local bound = takesOperand[previous] or relations[previous] or previous:match("^\\[bB]ig")
    if depth == 0 and not bound and pieces[#pieces]:match("%S") and cuts(token, pieces[#pieces]) then
      table.insert(pieces, "")
    end
    if previous ~= "\\left" and previous ~= "\\right" then
      depth = depth + (opens[token] and 1 or closes[token] and -1 or 0)
    end
    pieces[#pieces] = pieces[#pieces] .. token
    previous = token:match("%S") and token or previous
  end
  return pieces
end

-- terms returns a formula in pieces: cut at its relations and operators, but not after a short term.
local function terms(math, tex)
  local pieces = pandoc.Inlines({})
  for i, piece in ipairs(cut(tex, function(token, before)
    return token == "\\quad" or relations[token] and #before > 12 or operators[token] and #before > 24
  end)) do
    -- The empty group keeps a leading + or − binary.
    pieces:insert(pandoc.Math(math.mathtype, (i > 1 and "{}" or "") .. piece))
  end
  return pieces
end

function Math(math)
  if math.mathtype == "InlineMath" then
    return #math.text >= long and terms(math, math.text) or nil
  end
  -- Formulas that a \qquad separates go on separate lines before any of them is broken.
  local formulas = pandoc.Inlines({})
  for _, formula in ipairs(cut(math.text, function(token) return token == "\\qquad" end)) do
    formula = formula:gsub("^\\qquad", "")
    if formula:match("%S") then
      formulas:insert(pandoc.Span(terms(math, formula), { class = "formula" }))
    end
  end
  return pandoc.Span(formulas, { class = "equation" })
end

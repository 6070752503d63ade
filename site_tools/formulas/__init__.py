"""Render TeX as MathML, and work out what that same MathML says."""

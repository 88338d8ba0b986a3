"""All that knows of earlier formats. It brings what was saved to today's form, as it is opened.

Format 1 is that of Covey 0.1.0, and format 2 that of 0.2.0.
"""

"""PDF, .docx and .xlsx files. Importing this loads none of their libraries."""

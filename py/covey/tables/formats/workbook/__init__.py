"""Workbooks. calamine reads the values of XLSX and ODS, and xlrd reads XLS.

All that works around calamine is here: `calamine_book` and `extent` keep it interruptible and in
bounds, and `xlsx_markup` and `ods_markup` read what it does not report.
"""

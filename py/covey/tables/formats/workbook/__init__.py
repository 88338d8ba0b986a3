"""Workbooks. calamine reads the values of XLSX and ODS, and xlrd reads XLS.

calamine reports no formats or hidden cells, cannot be interrupted, and ends the whole process if the
rectangle around a sheet's values does not fit in memory. `xlsx` and `ods` make up for that from the XML.
"""
